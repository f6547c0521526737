# All that a target needs besides Go, it installs: see scripts/need.sh and scripts/tool.sh.

PREFIX   ?= /usr/local
FUZZTIME ?= 30s
VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

GOLANGCI_LINT      := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
BUF                := github.com/bufbuild/buf/cmd/buf@v1.75.0
PROTOC_GEN_GO      := google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12
PROTOC_GEN_GO_GRPC := google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2
AXE                := axe-core@4.14.1
LLAMA              := llama.cpp=9222=cpu*

TRAIN   := plugins/mail-reader/train
WEIGHTS := plugins/internal/prose/weights

# A Mac's virtual machines need cgo and a signed binary, and nothing installed.
ifeq ($(shell uname -s),Darwin)
  export CGO_ENABLED := 1
  GO_TEST := go test -count=1 -exec "'$(CURDIR)/scripts/signed.sh'"
else
  export CGO_ENABLED := 0
  GO_TEST := go test -count=1
  VM      := qemu
  WALLS   := qemu qemu-arm bwrap
endif
FOR_MAC := GOOS=darwin GOARCH=arm64 CGO_ENABLED=0

.PHONY: build demo test conformance interop fuzz bench soak ready \
	eval eval-model train vectors lint generate generators baseline install dist clean

# bin/emaildrop, and beside it the guest and the bundled plugins.
build:
	@scripts/build.sh '$(VERSION)'

# examples/mail on a scratch calendar.
demo: build
	@scripts/need.sh $(VM)
	bin/emaildrop setup
	@scripts/demo.sh

ready: build
	@scripts/need.sh $(WALLS)
	@scripts/apparmor.sh
	bin/emaildrop setup

test: ready
	$(GO_TEST) ./...

# This machine's backends: vz on a Mac; bubblewrap and QEMU, with KVM if it works, on Linux.
conformance: ready
	$(GO_TEST) -v -run 'Conformance|Diagnose' ./chamber

# Against real servers, clients and a browser, and each way of installing.
interop: ready
	@scripts/need.sh git dovecot radicale swaks khal vdirsyncer chromium npm curl
	@scripts/cyrus.sh
	@scripts/axe.sh '$(AXE)'
	@scripts/llama.sh '$(LLAMA)'
	scripts/model.sh HuggingFaceTB/SmolLM2-135M-Instruct
	PATH="$$PATH:/usr/sbin:$(CURDIR)/.tools/llama/bin" $(GO_TEST) -tags interop -timeout 40m $$(scripts/tagged.sh interop)

fuzz:
	@scripts/fuzz.sh '$(FUZZTIME)'

bench: ready
	go run ./test/bench $(BENCHFLAGS)

soak: ready
	$(GO_TEST) -tags interop -run Soak ./test/serve -soak -timeout 90m -v

# The reader's figures on the labelled mail in CASES. With EVALFLAGS='-training .tools/training', by cross-validation.
eval:
	go run ./plugins/mail-reader/eval $(EVALFLAGS) $(CASES)

# The same through emaildrop, without and with a language model. MODEL is a GGUF file, or a SmolLM2 on Hugging Face.
# With SERVER=127.0.0.1:11434, it is the name of a model on a server that already runs.
eval-model: build
	@scripts/need.sh $(VM) curl
	bin/emaildrop setup
ifdef SERVER
	go run ./plugins/mail-reader/eval/model -server '$(SERVER)' -model '$(MODEL)' $(EVALFLAGS) $(CASES)
else
	@scripts/llama.sh '$(LLAMA)'
	model=$$(scripts/model.sh '$(MODEL)') && PATH="$$PATH:$(CURDIR)/.tools/llama/bin" \
		go run ./plugins/mail-reader/eval/model -model "$$model" $(EVALFLAGS) $(CASES)
endif

# The reader's weights, from the real mail in CASES and the invented mail in its testdata.
train:
	@scripts/python.sh $(TRAIN)/requirements.txt
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 go run ./$(TRAIN) -folder .tools/training -testdata plugins/mail-reader/testdata \
		-fit '.tools/python/bin/python -B $(TRAIN)/fit.py $(FITFLAGS) $(WEIGHTS)/vectors.bin' $(CASES)
	cp .tools/training/all/*.judge $(WEIGHTS)

# The word vectors, from a pretrained model. Run `make train` after it.
vectors:
	@scripts/python.sh $(TRAIN)/requirements.txt
	@scripts/python.sh $(TRAIN)/requirements-vectors.txt
	.tools/python/bin/python -B $(TRAIN)/vectors.py $(WEIGHTS)/vectors.bin

lint: generators
	@scripts/tool.sh $(GOLANGCI_LINT)
	.tools/golangci-lint run ./...
	go vet ./...
	go vet -tags interop ./...
	$(FOR_MAC) go vet ./...
	$(FOR_MAC) go build ./...
	@scripts/python.sh $(TRAIN)/requirements.txt
	cd $(TRAIN) && for check in 'ruff check' 'ruff format --check' mypy; do ../../../.tools/python/bin/python -m $$check . || exit; done
	@scripts/python.sh examples/plugin-breaks/requirements-stubs.txt
	cd examples/plugin-breaks && for check in 'ruff check' 'ruff format --check' mypy; do ../../.tools/python/bin/python -m $$check . || exit; done
	go mod tidy -diff
	scripts/generate.sh --check
	go test -count=1 ./test/api

# The Go code for sdk/protocol/tool.proto.
generate: generators
	scripts/generate.sh

generators:
	@scripts/tool.sh $(BUF) $(PROTOC_GEN_GO) $(PROTOC_GEN_GO_GRPC)

# Promises the Go API and the plugin protocol as they now are.
baseline:
	go test -count=1 ./test/api -update

install: build
	scripts/install.sh '$(PREFIX)' '$(DESTDIR)'

# An archive for this machine's system, and its checksum, in dist/.
dist: build
	@scripts/dist.sh '$(VERSION)'

clean:
	rm -rf bin dist
