//go:build linux

// Package qemu is the backend that runs a guest in QEMU, with KVM where that
// works. It can boot a template once and restore a copy of it for each chamber.
package qemu

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/chamber/internal/rootfs"
	"github.com/emaildrop/emaildrop/chamber/internal/vhost"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// Config says how a [Backend] works.
type Config struct {
	// Arch is the guest's: "amd64" or "arm64".
	Arch     string
	CacheDir string
	Snapshot bool
	Log      hclog.Logger
}

// A Backend starts virtual machines.
type Backend struct {
	Config
	program   string
	board     board
	kvmProbe  *kvmProbe
	snapshots cache.Shelf
}

// New finds QEMU.
func New(config Config) (*Backend, error) {
	b := &Backend{Config: config, snapshots: cache.Shelf(filepath.Join(config.CacheDir, "snapshot"))}
	b.kvmProbe = &kvmProbe{arch: config.Arch, device: "/dev/kvm", processor: describeProcessor(), log: config.Log}
	var err error
	if b.board, err = boardFor(config.Arch); err != nil {
		return nil, err
	}
	if b.program, err = exec.LookPath(b.board.program); err != nil {
		return nil, &machine.Lack{
			Detail: b.board.program + " is not installed",
			Cure:   fmt.Sprintf("run `sudo apt install %s` or `sudo dnf install %s`", b.board.aptPackage, b.board.dnfPackage),
		}
	}
	return b, nil
}

// Help is the helper process's job: the vsock device, on the descriptors that it inherits.
func Help() error { return vhost.Serve(3, 4, wire.Port) }

// Start implements [machine.Backend].
func (b *Backend) Start(ctx context.Context, root *rootfs.Root, memory int64) (*machine.Machine, error) {
	p, err := b.plan(ctx, root, memory)
	if err != nil {
		return nil, err
	}
	// QEMU has opened all that it needs by the time its guest answers.
	defer p.media.Release()
	if b.Snapshot {
		m, err := p.fromSnapshot(ctx)
		if err == nil || ctx.Err() != nil {
			return m, err
		}
		b.Log.Debug("booting, as there is no snapshot", "reason", err)
	}
	m, err := p.boot(ctx)
	if err != nil && ctx.Err() == nil {
		p.media.Drop() // It may be what is wrong.
	}
	return m, err
}

// Diagnose implements [machine.Backend].
func (b *Backend) Diagnose(ctx context.Context, root *rootfs.Root, memory int64) []machine.Finding {
	snapshots := machine.Finding{Subject: "snapshots", OK: true, Detail: "each chamber is restored from a snapshot"}
	if !b.Snapshot {
		snapshots.Detail, snapshots.Cure = "turned off, so each chamber boots", "set `snapshot = true` in the chamber block"
	} else if err := b.trySnapshot(ctx, root, memory); err != nil {
		snapshots.Detail = "not possible here, so each chamber boots: " + err.Error()
		snapshots.Cure = "they need QEMU 7.2 or later, and room in " + b.CacheDir
	}
	kvm := b.kvmProbe.probe()
	return []machine.Finding{
		{Subject: "walls", OK: true, Detail: b.program + ": a virtual machine with a kernel of its own"},
		{Subject: "acceleration", OK: true, Detail: kvm.detail, Cure: kvm.cure},
		snapshots,
	}
}

// trySnapshot does not take an earlier failure's word for it.
func (b *Backend) trySnapshot(ctx context.Context, root *rootfs.Root, memory int64) error {
	p, err := b.plan(ctx, root, memory)
	if err != nil {
		return err
	}
	defer p.media.Release()
	p.grudge = 0
	m, err := p.fromSnapshot(ctx)
	if err == nil {
		m.Kill()
	}
	return err
}
