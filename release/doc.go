// Package release holds what makes a release, and tests each way of getting one.
//
// dist.sh builds the archives. npm/pack.js makes npm's tarballs from those, the action in action/ downloads them,
// and modules.sh keeps the Go modules ready for their tags. docs/install.md has the steps of a release.
//
// The tests use nothing that is published. `make test-release` builds a folder of archives and tarballs, and they
// stand a mock in for GitHub and a folder in for Go's module proxy. An archive for another platform runs under Wine
// or QEMU.
package release
