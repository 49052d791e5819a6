#!/bin/sh
# Keeps the Go modules fit for `go install` and `go get`, which allow no replace line in a go.mod.
# Each requires the others at the next release's version, and go.work maps that version to their folders.
#
#   modules.sh tidy           go mod tidy in every module
#   modules.sh version 1.2.3  make that the next release
#   modules.sh tags           print the tags that a release needs on its commit
set -eu
cd "$(dirname "$0")/.."

prefix=github.com/cascade-graph/cascade
# Each comes after those that it requires.
published='plugin-sdk conformance core lanes/script lanes/java lanes/typescript lanes/frontend cmd'
private='witness cmd/bench cmd/e2e release'
version=$(sed -n "s|.*$prefix/plugin-sdk v\([^ ]*\) =>.*|\1|p" go.work)

# go mod tidy ignores go.work, so it gets a copy of go.mod that has the replace lines.
tidy() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  for module in $published $private; do
    cp "$module/go.mod" "$module/go.sum" "$scratch/"
    for other in $published witness; do
      go mod edit -replace "$prefix/$other=$PWD/$other" "$scratch/go.mod"
    done
    GOWORK=off go -C "$module" mod tidy -modfile "$scratch/go.mod"
    for other in $published witness; do
      go mod edit -dropreplace "$prefix/$other" "$scratch/go.mod"
    done
    cp "$scratch/go.mod" "$scratch/go.sum" "$module/"
    # tidy gives a module that was not required before a placeholder for a version.
    rewrite "$module/go.mod" "s|\($prefix/[^ ]*\) v[^ ]*|\1 v$version|"
  done
}

set_version() {
  if ! echo "$1" | grep -Eqx '[01]\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?'; then
    echo "give a version such as 1.2.3; from 2.0.0 on, Go needs new module paths" >&2
    exit 2
  fi
  for file in go.work $(for module in $published $private examples/go-lane; do echo "$module/go.mod"; done); do
    rewrite "$file" "s|\($prefix/[^ ]*\) v[^ ]*|\1 v$1|"
  done
  rewrite release/npm/package.json "s|\"version\": \".*\"|\"version\": \"$1\"|"
}

rewrite() {
  text=$(sed "$2" "$1")
  printf '%s\n' "$text" > "$1"
}

case ${1-} in
  tidy) tidy ;;
  version) set_version "${2-}" ;;
  tags) echo "v$version"; for module in $published; do echo "$module/v$version"; done ;;
  *) echo "usage: $0 tidy | version VERSION | tags" >&2; exit 2 ;;
esac
