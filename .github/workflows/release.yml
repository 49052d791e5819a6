# Builds every archive, tries it on its own system, and publishes a pushed tag. Run by hand, it publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - runner: ubuntu-latest
            platforms: linux-amd64 windows-amd64
            packages: musl-dev gcc-mingw-w64-x86-64-win32
          - runner: ubuntu-24.04-arm
            platforms: linux-arm64
            packages: musl-dev
          - runner: macos-latest
            platforms: darwin-amd64 darwin-arm64
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.work
          cache: false
      - if: matrix.packages
        run: |
          sudo apt-get update
          sudo apt-get install -y ${{ matrix.packages }}
      - run: make dist VERSION="$(release/modules.sh tags | sed -n 1p)" PLATFORMS="$PLATFORMS"
        env:
          PLATFORMS: ${{ matrix.platforms }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-latest, platform: linux-amd64 }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64 }
          - { runner: windows-latest, platform: windows-amd64 }
          - { runner: macos-15-intel, platform: darwin-amd64 }
          - { runner: macos-latest, platform: darwin-arm64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.work
          cache: false
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: go test -count=1 -v -run "TestArchives/$PLATFORM" -dist ../dist
        working-directory: release
        env:
          PLATFORM: ${{ matrix.platform }}

  publish:
    if: github.event_name == 'push'
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write # for npm's provenance
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Check that the tag is the version in go.work
        run: test "$(release/modules.sh tags | sed -n 1p)" = "$GITHUB_REF_NAME"
      - run: node release/npm/pack.js "$GITHUB_REF_NAME" dist
      - name: Tag the Go modules
        run: release/modules.sh tags | sed '1d; s|^|HEAD:refs/tags/|' | xargs git push origin
      - name: Publish the archives
        run: |
          flags=(--verify-tag --generate-notes)
          [[ $GITHUB_REF_NAME != *-* ]] || flags+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" dist/*.tar.gz dist/*.zip dist/*.sha256
        env:
          GH_TOKEN: ${{ github.token }}
      # The launcher goes last, so that it never names a package that is not there.
      - name: Publish to npm
        run: |
          flags=(--access public --provenance)
          [[ $GITHUB_REF_NAME != *-* ]] || flags+=(--tag next)
          npm config set "$(npm config get registry | sed 's/^https://'):_authToken" "$NPM_TOKEN"
          for tarball in ./dist/cascade-graph-{linux,darwin,win32}-*.tgz "./dist/cascade-graph-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish "${flags[@]}" "$tarball"
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
