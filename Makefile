# `make demo` and `make test` do all their own set-up.

GOOS    := $(shell go env GOOS)
GOARCH  := $(shell go env GOARCH)
MODULE  := github.com/emaildrop/emaildrop
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLUGINS := $(patsubst plugins/%/main.go,%,$(wildcard plugins/*/main.go))

.PHONY: build test

# The guest and the plugins run only in a chamber, so they are for Linux everywhere.
build:
	CGO_ENABLED=0 GOOS=linux go build -ldflags '-s -w' -o bin/.guest/ ./guest $(addprefix ./plugins/,$(PLUGINS))
	@ln -f bin/.guest/guest bin/emaildrop-guest
	@for name in $(PLUGINS); do ln -f bin/.guest/$$name bin/emaildrop-plugin-$$name; done
ifeq ($(GOOS),darwin)
	CGO_ENABLED=1 go build -ldflags '-X $(MODULE)/core/internal/host.version=$(VERSION)' -o bin/emaildrop .
	codesign --force --entitlements chamber/vz.entitlements --sign - bin/emaildrop
else
	CGO_ENABLED=0 go build -ldflags '-s -w -X $(MODULE)/core/internal/host.version=$(VERSION)' -o bin/emaildrop .
endif

test: build
	bin/emaildrop setup
	CGO_ENABLED=0 go test ./...
