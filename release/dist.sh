#!/bin/sh
# The release configuration: builds an archive, with its checksum, for each platform that is named.
#
#   dist.sh VERSION FOLDER [PLATFORM...]
#
# The parsers are C, so each platform needs its own compiler, and those for macOS need a Mac.
# With no platform, the archive is for this machine and its C library.
set -eu
version=${1#v}
mkdir -p "$2"
dist=$(cd "$2" && pwd)
shift 2
cd "$(dirname "$0")/.."

configure() {
  tags='' linker='' libc=''
  case $1 in
    linux-amd64) CC=x86_64-linux-musl-gcc ;;
    linux-arm64) CC=aarch64-linux-musl-gcc ;;
    windows-amd64) CC=x86_64-w64-mingw32-gcc ;;
    darwin-amd64 | darwin-arm64) CC=clang ;;
    *) echo "there is no platform $1; see $0" >&2; exit 2 ;;
  esac
  case $1 in
    # Static, so that one archive serves every distribution, and with musl, as glibc's licence would ask for more
    # than a notice. The parsers recurse, so threads get glibc's 8 MiB of stack in place of musl's 128 KiB.
    linux-*)
      libc=musl-dev tags=netgo,osusergo
      linker='-linkmode external -extldflags "-static -Wl,-z,stack-size=8388608"' ;;
    # PostgreSQL's parser guards its stack, and MinGW keeps the code for that in a library of its own.
    windows-*) libc=mingw-w64-common linker='-extldflags "-static -fstack-protector"' ;;
    darwin-*) export MACOSX_DEPLOYMENT_TARGET=12.0 ;;
  esac
  export CC CGO_ENABLED=1 GOOS="${1%-*}" GOARCH="${1#*-}" GOFLAGS="${GOFLAGS-} -trimpath"
}

# An archive has the manual and its examples. Links to the rest of the source lead to the release's tag.
copy_manual() {
  files=$(git ls-files LICENSE README.md CHANGELOG.md docs examples)
  echo "$files" | tar -cf - -T - | tar -xf - -C "$1"
  source=https://github.com/cascade-graph/cascade/blob/v$version
  folders='\.github|cmd|conformance|core|lanes|plugin-sdk|release|witness'
  echo "$files" | grep '\.md$' | while read -r page; do
    sed -E "s#\]\((\.\./)*($folders)/#]($source/\2/#g" "$page" > "$1/$page"
  done
}

pack() {
  name=cascade-$version-$(go env GOOS)-$(go env GOARCH)
  stamp=github.com/cascade-graph/cascade/core/ui/cli.release=$version
  rm -rf "${dist:?}/$name"
  go build -tags "${tags-}" -ldflags "-s -X $stamp ${linker-}" -o "$dist/$name/" ./cmd/cascade ./cmd/cascade-lane-*
  copy_manual "$dist/$name"
  release/notices.sh ${libc:+"$libc"} > "$dist/$name/THIRD-PARTY-NOTICES"
  cd "$dist"
  case $name in
    *-windows-*) archive=$name.zip; rm -f "$archive"; zip -qr "$archive" "$name" ;;
    *) archive=$name.tar.gz; COPYFILE_DISABLE=1 tar -czf "$archive" "$name" ;;
  esac
  rm -r "$name"
  if command -v sha256sum > /dev/null; then
    sha256sum "$archive"
  else
    shasum -a 256 "$archive"
  fi > "$archive.sha256"
  echo "$dist/$archive"
}

[ $# -gt 0 ] || (pack)
for platform; do
  (configure "$platform"; pack)
done
