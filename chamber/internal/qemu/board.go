//go:build linux

package qemu

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
)

// A board is what differs between architectures.
type board struct {
	program, aptPackage, dnfPackage string
	// machine must be able to take a PCI device while it runs.
	machine     string
	emulatedCPU string
	// kernelOptions names the serial console, among other things.
	kernelOptions string
}

func boardFor(arch string) (board, error) {
	switch arch {
	case "amd64":
		return board{
			program: "qemu-system-x86_64", aptPackage: "qemu-system-x86", dnfPackage: "qemu-system-x86-core",
			machine:     "q35,smm=off,sata=off,smbus=off,vmport=off",
			emulatedCPU: "qemu64",
			// The timer check fails when the host is busy.
			kernelOptions: "console=ttyS0 reboot=t no_timer_check",
		}, nil
	case "arm64":
		return board{
			program: "qemu-system-aarch64", aptPackage: "qemu-system-arm", dnfPackage: "qemu-system-aarch64-core",
			machine:       "virt,gic-version=max",
			emulatedCPU:   "cortex-a72",
			kernelOptions: "console=ttyAMA0",
		}, nil
	}
	return board{}, fmt.Errorf("chambers need an amd64 or arm64 processor, not %s", arch)
}

// An acceleration says whether KVM is used, and why.
type acceleration struct {
	usable       bool
	detail, cure string
	// processor describes the host's, which a guest under KVM sees.
	processor string
}

func findKVM(arch string) acceleration {
	const emulated = "none, so guests are emulated and about 10 times slower: "
	if arch != runtime.GOARCH {
		return acceleration{detail: emulated + "they are for another processor"}
	}
	// Some virtual machines have a /dev/kvm that works in software, under which a guest crawls.
	processor := describeProcessor()
	if flags := strings.Fields(processor); arch == "amd64" && !slices.Contains(flags, "vmx") && !slices.Contains(flags, "svm") {
		return acceleration{
			detail: emulated + "the processor shows no hardware virtualisation",
			cure:   "turn on VT-x or AMD-V in the firmware, or nested virtualisation if this is a virtual machine",
		}
	}
	device, err := os.OpenFile("/dev/kvm", os.O_RDWR, 0)
	if errors.Is(err, fs.ErrPermission) {
		return acceleration{detail: emulated + err.Error(), cure: "run `sudo usermod -aG kvm $USER` and log in again"}
	} else if err != nil {
		return acceleration{detail: emulated + err.Error(), cure: "load the kernel's kvm module"}
	}
	device.Close()
	return acceleration{usable: true, detail: "KVM", processor: processor}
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
