//go:build linux

package qemu

import (
	"bufio"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"
)

// An acceleration says whether KVM is used, and why.
type acceleration struct {
	usable       bool
	detail, cure string
	// processor describes the host's, which a guest under KVM sees.
	processor string
}

// A kvmProbe is asked at each start, since a desktop lends its user the device only while they are logged in.
type kvmProbe struct {
	arch, device, processor string
	log                     hclog.Logger
	// worked is what the last look found.
	worked atomic.Bool
}

func (k *kvmProbe) probe() acceleration {
	found := k.look()
	if k.worked.Swap(found.usable) && !found.usable {
		k.log.Warn("KVM can no longer be used", "acceleration", found.detail, "cure", found.cure)
	}
	return found
}

func (k *kvmProbe) look() acceleration {
	const emulated = "none, so guests are emulated and about 10 times slower: "
	if k.arch != runtime.GOARCH {
		return acceleration{detail: emulated + "they are for another processor"}
	}
	// Some virtual machines have a /dev/kvm that works in software, under which a guest crawls.
	if flags := strings.Fields(k.processor); k.arch == "amd64" && !slices.Contains(flags, "vmx") && !slices.Contains(flags, "svm") {
		return acceleration{
			detail: emulated + "the processor shows no hardware virtualisation",
			cure:   "turn on VT-x or AMD-V in the firmware, or nested virtualisation if this is a virtual machine",
		}
	}
	device, err := os.OpenFile(k.device, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrPermission) {
		return acceleration{detail: emulated + err.Error(), cure: "run `sudo usermod -aG kvm $USER` and log in again"}
	} else if err != nil {
		return acceleration{detail: emulated + err.Error(), cure: "load the kernel's kvm module"}
	}
	device.Close()
	return acceleration{usable: true, detail: "KVM", processor: k.processor}
}

// describeProcessor returns the lines of /proc/cpuinfo that say what the first processor can do.
func describeProcessor() string {
	file, err := os.Open("/proc/cpuinfo")
	if err != nil {
		return ""
	}
	defer file.Close()
	var description []string
	for lines := bufio.NewScanner(file); lines.Scan() && lines.Text() != ""; {
		name, _, _ := strings.Cut(lines.Text(), ":")
		if slices.Contains([]string{"model name", "flags", "CPU part", "Features"}, strings.TrimSpace(name)) {
			description = append(description, lines.Text())
		}
	}
	return strings.Join(description, "\n")
}
