name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: golang:1.26-bookworm # .ci/run installs Debian's packages
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run

  # The action, as this commit has it, on the example project.
  action:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.work
          cache-dependency-path: "**/go.sum"
      - run: make build
      - uses: ./
        with:
          root: examples/shop
          executable: bin/cascade
          comment: false
          sarif: false
