//go:build linux

package rootfs

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestProgramThatIsCutShortIsNamedSo(t *testing.T) {
	whole, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{100, 4096, len(whole) / 4} {
		path := filepath.Join(t.TempDir(), "plugin")
		if err := os.WriteFile(path, whole[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		if err := CheckProgram(path, runtime.GOARCH); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}
