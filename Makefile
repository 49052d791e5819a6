# Needs Go and a C compiler.

MODULES  = $(shell go list -m -f '{{.Dir}}/...')
COMMANDS = $(wildcard ./cmd/cascade ./cmd/cascade-lane-*)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
STAMP    = -X github.com/cascade-graph/cascade/core/ui/cli.release=$(VERSION)
ARCHIVE  = cascade-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)
DIST    ?= dist

GOLANGCI_LINT ?= golangci-lint

.PHONY: build demo lint test test-race witness install dist bench bench-scale

# The executables find each other by lying in one folder.
build:
	go build -o bin/ $(COMMANDS)

demo: build
	bin/cascade analyze --root examples/shop
	bin/cascade impact orders.total --root examples/shop

# The end-to-end tests run in their own folder, where go test shows which of them were skipped.
test:
	go test $(filter-out %/cmd/... %/witness/...,$(MODULES))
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

dist:
	rm -rf '$(DIST)/$(ARCHIVE)'
	go build -ldflags '-s $(STAMP)' -o '$(DIST)/$(ARCHIVE)/' $(COMMANDS)
	cp -R LICENSE README.md docs '$(DIST)/$(ARCHIVE)/'
	cd '$(DIST)' && tar -czf '$(ARCHIVE).tar.gz' '$(ARCHIVE)' && rm -r '$(ARCHIVE)' && sha256sum '$(ARCHIVE).tar.gz' > '$(ARCHIVE).tar.gz.sha256'

# CORPUS is a project or a folder of projects; PROJECTS picks some of those. IDLE=1 adds a minute of watching.
bench: build bin/bench
	bin/bench $(if $(IDLE),-idle) $(if $(TASKS),-tasks) '$(or $(CORPUS),$(error name a project or a folder of projects: make bench CORPUS=DIR))' $(PROJECTS)

bench-scale: build bin/bench
	bin/bench -scale $(SHAPES)

bin/bench: $(wildcard cmd/bench/*.go cmd/bench/tasks.txt cmd/bench/shapes/*)
	go build -o $@ ./cmd/bench
