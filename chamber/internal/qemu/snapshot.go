//go:build linux

package qemu

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/chamber/internal/rootfs"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// A snapshot's entry holds one of these: the saved machine, or why there is none.
const (
	packFile    = "machine"
	failureFile = "failure"
)

// errNoTemplate is returned, wrapped, while a failure to make a snapshot holds.
var errNoTemplate = errors.New("saving and restoring a machine failed")

// key covers all that a snapshot depends on. The root's digest covers the
// kernel and the guest.
func (p *plan) key() (string, error) {
	qemu, qemuErr := cache.Stamp(p.program)
	// The guest remembers where things lie on this very disk.
	disk, diskErr := cache.Stamp(p.media.Path(rootfs.Disk))
	parts := []string{packVersion, qemu, disk, p.kvm.processor, p.root.Digest}
	return cache.Key(slices.Concat(parts, p.hardware(), p.kernel())...), errors.Join(qemuErr, diskErr)
}

// fromSnapshot restores a machine. It makes the snapshot first if there is
// none, and once more if the one there does not work.
func (p *plan) fromSnapshot(ctx context.Context) (*machine.Machine, error) {
	key, err := p.key()
	if err != nil {
		return nil, err
	}
	for retried := false; ; retried = true {
		var trial *machine.Machine
		entry, err := p.snapshots.Get(ctx, key, func(dir string) (err error) {
			if retried = true; trial != nil {
				trial.Kill() // Its snapshot was discarded as soon as it was made.
			}
			trial, err = p.makeSnapshot(ctx, dir)
			return err
		})
		if err == nil {
			defer entry.Release()
		}
		if trial != nil {
			return trial, nil
		} else if err != nil {
			return nil, err
		}
		m, lasting, err := p.use(ctx, entry)
		if err == nil || lasting || retried || ctx.Err() != nil {
			return m, err
		}
		p.Log.Debug("making a new snapshot", "reason", err)
		entry.Discard()
	}
}

// use restores the machine in entry. An error is lasting if a new snapshot would not help.
func (p *plan) use(ctx context.Context, entry *cache.Entry) (m *machine.Machine, lasting bool, err error) {
	if failure, err := os.Stat(entry.Path(failureFile)); err == nil {
		reason, _ := os.ReadFile(entry.Path(failureFile))
		return nil, time.Since(failure.ModTime()) < p.grudge, fmt.Errorf("%w: %s", errNoTemplate, reason)
	}
	m, err = p.restore(ctx, entry.Path(packFile))
	return m, false, err
}

// makeSnapshot fills dir, and proves its work by restoring a machine, which it
// returns. If that fails it writes down why, so that not every launch tries.
func (p *plan) makeSnapshot(ctx context.Context, dir string) (trial *machine.Machine, err error) {
	pack := filepath.Join(dir, packFile)
	booted, err := p.save(ctx, pack)
	if err == nil {
		trial, err = p.restore(ctx, pack)
	}
	if err == nil || !booted || ctx.Err() != nil {
		return trial, err
	}
	os.Remove(pack)
	return nil, os.WriteFile(filepath.Join(dir, failureFile), []byte(err.Error()), 0o600)
}

// save boots a template and writes it to path. The template has no vsock
// device, which could not be saved, so nothing of the host's can have reached it.
func (p *plan) save(ctx context.Context, path string) (booted bool, err error) {
	state, err := memoryFile("state")
	if err != nil {
		return false, err
	}
	defer state.Close()
	template, err := p.start(ctx, func(i *instance) error {
		ready := i.Console.Watch(wire.TemplateReady)
		if err := p.spawn(i, p.kernel(wire.TemplateOption)); err != nil {
			return err
		}
		select {
		case <-ready:
			booted = true
		case <-i.Ended():
			return io.EOF
		}
		if err := i.monitor.prepare(); err != nil {
			return err
		}
		if err := i.monitor.execute("stop", `{}`, nil); err != nil {
			return err
		}
		if err := i.monitor.save(state); err != nil {
			return err
		}
		return pack(path, i.ram, state)
	})
	if err == nil {
		template.Kill()
	}
	return booted, err
}

// restore starts a copy of the machine at path, and plugs in its vsock device.
func (p *plan) restore(ctx context.Context, path string) (*machine.Machine, error) {
	saved, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer saved.Close()
	state, err := memoryFile("state")
	if err != nil {
		return nil, err
	}
	defer state.Close()
	return p.start(ctx, func(i *instance) error {
		if err := p.spawnWithVsock(i, append(p.kernel(wire.TemplateOption), "-incoming", "defer")...); err != nil {
			return err
		}
		// QEMU leaves the memory alone until the state arrives, and starts up meanwhile.
		if err := unpack(saved, i.ram, state); err != nil {
			return err
		}
		if err := i.monitor.prepare(); err != nil {
			return err
		}
		if err := i.monitor.load(state); err != nil {
			return err
		}
		if err := i.monitor.execute("device_add", `{"driver": "vhost-user-vsock-pci", "chardev": "vsock", "bus": "bay"}`, nil); err != nil {
			return err
		}
		if err := i.monitor.execute("cont", `{}`, nil); err != nil {
			return err
		}
		return i.AwaitGuest()
	})
}
