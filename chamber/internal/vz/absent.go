//go:build !(darwin && arm64 && cgo)

package vz

import "github.com/emaildrop/emaildrop/chamber/internal/machine"

func available() error {
	return &machine.Lack{
		Detail: "this emaildrop was built without the Virtualization framework, which needs cgo and Apple silicon",
		Cure:   "on such a Mac, run `xcode-select --install` and then `make build`",
	}
}

func newVirtualMachine(hardware) (virtualMachine, error) { return nil, available() }
