#!/bin/sh
# Prints the licences of all that is in the executables, most of which ask that their text goes with each copy.
#
#   notices.sh [PACKAGE]
#
# Run it at the top of the checkout. PACKAGE is Debian's package of the C library, if that is linked in.
set -eu

heading() { printf '\n==== %s: %s\n\n' "$1" "$2"; }

licence_files() {
  find "$2/" -path "$2/src/cmd" -prune -o -type f -print | grep -Ev '\.go$' |
    grep -Ei '/(licen[cs]e|copying|copyright|notice)[^/]*$' | sort | while read -r file; do
    heading "$1" "${file#"$2"/}"
    cat "$file"
  done
}

# C code that a module took from elsewhere, such as xxHash in PostgreSQL's parser, has its licence only in a comment.
licence_comments() {
  terms='Redistribution and use|Permission to use|Permission is hereby granted'
  grep -rlE --include='*.c' --include='*.h' "$terms" "$2" | sort | while read -r file; do
    heading "$1" "${file#"$2"/}"
    awk -v terms="$terms" '
      /\/\*/ { comment = "" }
      { comment = comment $0 "\n" }
      /\*\// { if (comment ~ terms) printf "%s", comment; comment = "" }' "$file"
  done
}

template='{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}'
modules=$(go list -deps -f "$template" ./cmd/cascade ./cmd/cascade-lane-*)
licence_files "Go@$(go env GOVERSION)" "$(go env GOROOT)"
echo "$modules" | sort -u | while read -r module dir; do
  licence_files "$module" "$dir"
  licence_comments "$module" "$dir"
done

for package; do
  heading "$package" copyright
  cat "/usr/share/doc/$package/copyright"
done
