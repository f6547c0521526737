//go:build interop

package main

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

const llamaContext = 8192

// startLlama returns the address of a real llama-server whose model knows nothing.
func startLlama(t *testing.T) string {
	t.Helper()
	model := filepath.Join(t.TempDir(), "tiny.gguf")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(err, os.WriteFile(model, tinyModel(), 0o600)); err != nil {
		t.Fatal(err)
	}
	address := free.Addr().(*net.TCPAddr)
	free.Close()

	var log bytes.Buffer
	server := exec.CommandContext(t.Context(), "llama-server", "--model", model, "--offline", "--api-key", "sesame",
		"--host", "127.0.0.1", "--port", fmt.Sprint(address.Port), "--ctx-size", fmt.Sprint(llamaContext), "--parallel", "1", "--threads", "1")
	server.Stdout, server.Stderr = &log, &log
	if err := server.Start(); err != nil {
		t.Fatalf("%v; `make interop` installs llama.cpp", err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = server.Wait() // it is killed
	}()
	t.Cleanup(func() {
		if <-ended; t.Failed() {
			t.Log(log.String()[max(log.Len()-4000, 0):])
		}
	})
	for deadline := time.After(2 * time.Minute); ; {
		if response, err := http.Get("http://" + address.String() + "/health"); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return address.String()
			}
		}
		select {
		case <-ended:
			t.Fatal("llama-server ended")
		case <-deadline:
			t.Fatal("llama-server did not get ready")
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func TestLlamaServer(t *testing.T) {
	address := startLlama(t)
	chamber := func(key string, contextSize int) *sdktest.Chamber {
		return &sdktest.Chamber{
			Plugin: plugin(), Egress: []string{target}, Servers: map[string]string{target: address},
			Settings: map[string]any{"url": "http://" + target + "/v1", "api_key": key, "context_size": contextSize},
		}
	}
	// Random text may be refused as an invention, but the exchange must have worked.
	wantRead := func(t *testing.T, result *sdk.Result) {
		t.Helper()
		t.Logf("warnings %q, proposals %q", result.Warnings, result.Proposals)
		for _, warning := range result.Warnings {
			if !strings.Contains(warning, "left out") {
				t.Error(warning)
			}
		}
		if len(result.Events) > 0 {
			t.Errorf("random weights found %+v", result.Events)
		}
	}

	t.Run("check", func(t *testing.T) {
		if text := mustCall(t, chamber("sesame", llamaContext), sdk.Call{Argv: []string{"check"}}).Text; !strings.Contains(text, "answers") {
			t.Errorf("got %q", text)
		}
	})
	t.Run("wrong key", func(t *testing.T) {
		wantOnlyWarning(t, mustCall(t, chamber("barley", llamaContext), textCall(letter)), "api_key")
	})
	t.Run("schema with calls", func(t *testing.T) {
		call := textCall(letter)
		call.Callable = []sdk.Callable{{Tool: "fetch", Forms: []string{`["wget", text(80)]`}}}
		result := mustCall(t, chamber("sesame", 4*maxReplyTokens), call)
		wantRead(t, result)
		for _, proposal := range result.Proposals {
			if proposal.Tool != "fetch" || len(proposal.Argv) > maxArgs {
				t.Errorf("the schema did not hold: %q", proposal)
			}
		}
	})
	t.Run("too long", func(t *testing.T) {
		overstated := chamber("sesame", 4*maxReplyTokens)
		wantRead(t, mustCall(t, overstated, textCall(strings.Repeat("Filler.\n", llamaContext/8))))
		if requests := len(overstated.Dialed()); requests < 3 {
			t.Errorf("got %d requests, want one that is refused and one for each half", requests)
		}
	})
}
