//go:build linux

package qemu

import "fmt"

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
