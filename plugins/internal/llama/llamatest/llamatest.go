// Package llamatest gives a test a real llama-server with the smallest trained chat model.
package llamatest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/plugins/internal/llama"
)

// Start returns the address of a server that runs until the test ends. flags are more of llama-server's.
func Start(t *testing.T, flags ...string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	script := filepath.Join(filepath.Dir(here), "../../../../scripts/model.sh")
	fetch := exec.CommandContext(t.Context(), script, "HuggingFaceTB/SmolLM2-135M-Instruct")
	fetch.Stderr = os.Stderr
	model, err := fetch.Output()
	if err != nil {
		t.Fatal(err)
	}
	server, err := llama.Start(t.Context(), strings.TrimSpace(string(model)), append(flags, "--ctx-size", "2048", "--threads", "1")...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { t.Logf("llama-server took %v of processor time", server.Stop()) })
	return server.Address
}
