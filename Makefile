# Needs Go and a C compiler.

MODULES  = $(shell go list -m -f '{{.Dir}}/...')
COMMANDS = $(wildcard ./cmd/cascade ./cmd/cascade-lane-*)
COMMIT   = $(shell git describe --always --dirty --exclude '*' 2>/dev/null || echo unknown)
VERSION ?= $(shell git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null || echo 0.0.0-g$(COMMIT))
STAMP    = -X github.com/cascade-graph/cascade/core/ui/cli.release=$(VERSION:v%=%)
DIST    ?= dist

GOLANGCI_LINT ?= golangci-lint

.PHONY: build demo lint test test-race witness install dist npm test-release tidy bench bench-scale

# The executables find each other by lying in one folder.
build:
	go build -o bin/ $(COMMANDS)

demo: build
	bin/cascade analyze --root examples/shop
	bin/cascade impact orders.total --root examples/shop

# The end-to-end tests run in their own folder, where go test shows which of them were skipped.
test:
	go test $(filter-out %/cmd/... %/e2e/... %/release/... %/witness/...,$(MODULES))
	cd examples/go-lane && GOWORK=off go test ./...
	cd cmd/e2e && go test -count=1 -timeout 30m

# GOFLAGS reaches the executables that the end-to-end tests build, too.
test-race:
	GOFLAGS="$$GOFLAGS -race" go test -count=1 -timeout 30m -run 'Concurrent|Incremental' $(MODULES)

# Runs real applications and holds what they do against the graph. APPS picks some, by name or platform.
witness: build
	cd witness && go test -count=1 -timeout 30m -v -apps '$(APPS)' -keep '$(if $(KEEP),$(abspath $(KEEP)))'

# Needs golangci-lint and `npm ci`; .ci/run installs both.
lint:
	$(GOLANGCI_LINT) run $(MODULES)
	cd examples/go-lane && GOWORK=off $(GOLANGCI_LINT) run ./...
	npm run --silent lint
	npm run --silent types

install:
	go install -ldflags '$(STAMP)' $(COMMANDS)

# PLATFORMS names some of those in release/dist.sh. Without it, the archive is for this machine.
dist:
	release/dist.sh '$(VERSION)' '$(DIST)' $(PLATFORMS)

npm: dist
	node release/npm/pack.js '$(VERSION)' '$(DIST)'

# Tries each way of installing on a release of its own. docs/install.md says what it needs.
test-release:
	rm -rf dist/test
	$(MAKE) npm VERSION=9.9.9 DIST=dist/test
	cd release && go test -count=1 -timeout 60m -v -dist ../dist/test

# Use this in place of go mod tidy, which cannot find this repository's own modules.
tidy:
	release/modules.sh tidy

# CORPUS is a project or a folder of projects; PROJECTS picks some of those. IDLE=1 adds a minute of watching.
bench: build bin/bench
	bin/bench $(if $(IDLE),-idle) $(if $(TASKS),-tasks) '$(or $(CORPUS),$(error name a project or a folder of projects: make bench CORPUS=DIR))' $(PROJECTS)

bench-scale: build bin/bench
	bin/bench -scale $(SHAPES)

bin/bench: $(wildcard cmd/bench/*.go cmd/bench/tasks.txt cmd/bench/shapes/*)
	go build -o $@ ./cmd/bench
