# Needs Go and a C compiler.

MODULES  := $(shell go list -m -f '{{.Dir}}/...')
GOBIN    := $(or $(shell go env GOBIN),$(firstword $(subst :, ,$(shell go env GOPATH)))/bin)

.PHONY: build demo test install

# The executables find each other by lying in one folder.
build:
	go build -o bin/ $(wildcard ./cmd/cascade ./cmd/cascade-lane-*)

test:
	go test $(MODULES)
