// Package vz is the backend for macOS on Apple silicon, which runs a guest
// under the Virtualization framework.
//
// The framework's bindings free a machine only by finalizer, so each machine
// has a helper process, and ends with it. All but framework.go builds on any
// system, where it is tested with a stand-in for the machine.
package vz

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/chamber/internal/rootfs"
)

const (
	entitlement = "com.apple.security.virtualization"
	signingCure = "run `make build`, or `codesign --force --sign - --entitlements chamber/vz.entitlements` on the program"
)

// A Backend starts virtual machines.
type Backend struct{}

// New checks that this program was built with the framework.
func New() (*Backend, error) {
	if err := available(); err != nil {
		return nil, err
	}
	return &Backend{}, nil
}

// Start implements [machine.Backend].
func (*Backend) Start(ctx context.Context, root *rootfs.Root, memory int64) (*machine.Machine, error) {
	media, err := root.Media(ctx)
	if err != nil {
		return nil, err
	}
	defer media.Release()
	m, err := start(ctx, hardware{
		kernel: root.Base.Kernel,
		initrd: media.Path(rootfs.Initrd),
		disk:   media.Path(rootfs.Disk),
		memory: uint64(root.MachineMemory(memory)),
	})
	if err != nil && ctx.Err() == nil {
		media.Drop() // It may be what is wrong.
		if unsigned := checkEntitlement(ctx); unsigned != nil {
			err = fmt.Errorf("%w; %w: %s", err, unsigned, signingCure)
		}
	}
	return m, err
}

func start(ctx context.Context, h hardware) (*machine.Machine, error) {
	helper, err := machine.Helper(h.kernel, h.initrd, h.disk, strconv.FormatUint(h.memory, 10))
	if err != nil {
		return nil, err
	}
	// macOS cannot kill a child with its parent, so the helper waits for this pipe to close.
	theirs, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	m, err := machine.New()
	if err != nil {
		lifeline.Close()
		return nil, err
	}
	m.Defer(func() { lifeline.Close() })
	helper.Stdin, helper.ExtraFiles = theirs, []*os.File{m.GuestEnd}
	return m, m.Boot(ctx, func() error {
		if err := m.Spawn("the virtual machine", helper, nil); err != nil {
			return err
		}
		return m.AwaitGuest()
	})
}

// Diagnose implements [machine.Backend].
func (*Backend) Diagnose(ctx context.Context, _ *rootfs.Root, _ int64) []machine.Finding {
	signed := machine.Finding{Subject: "entitlement", OK: true, Detail: entitlement}
	if err := checkEntitlement(ctx); err != nil {
		signed.OK, signed.Detail, signed.Cure = false, err.Error(), signingCure
	}
	return []machine.Finding{
		{Subject: "walls", OK: true, Detail: "a virtual machine with a kernel of its own"},
		{Subject: "acceleration", OK: true, Detail: "the Virtualization framework"},
		{Subject: "snapshots", OK: true, Detail: "not used on macOS, so each chamber boots"},
		signed,
	}
}

func checkEntitlement(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	granted, _ := exec.CommandContext(ctx, "/usr/bin/codesign", "--display", "--entitlements", "-", self).Output()
	if !bytes.Contains(granted, []byte(entitlement)) {
		return errors.New(self + " is not signed with the entitlement " + entitlement)
	}
	return nil
}
