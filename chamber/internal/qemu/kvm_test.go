//go:build linux

package qemu

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
)

func TestKVMThatComesAndGoesIsFollowed(t *testing.T) {
	var log strings.Builder
	kvm := &kvmProbe{
		arch: runtime.GOARCH, device: filepath.Join(t.TempDir(), "kvm"), processor: "flags : vmx",
		log: hclog.New(&hclog.LoggerOptions{Output: &log}),
	}
	for i, present := range []bool{false, true, false, false, true} {
		err := os.RemoveAll(kvm.device)
		if present {
			err = os.WriteFile(kvm.device, nil, 0o600)
		}
		if found := kvm.probe(); err != nil || found.usable != present {
			t.Fatalf("look %d: %+v, %v", i, found, err)
		}
	}
	if strings.Count(log.String(), "KVM can no longer be used") != 1 {
		t.Errorf("its one loss was logged as %q", &log)
	}
}
