//go:build linux

package qemu

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/chamber/internal/rootfs"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// A plan is all that makes up one kind of machine.
type plan struct {
	*Backend
	root  *rootfs.Root
	media *cache.Entry
	ram   int64
	kvm   acceleration
	// grudge is how long a failure to make a snapshot is taken to hold.
	grudge time.Duration
}

func (b *Backend) plan(ctx context.Context, root *rootfs.Root, memory int64) (*plan, error) {
	media, err := root.Media(ctx)
	if err != nil {
		return nil, err
	}
	return &plan{Backend: b, root: root, media: media, ram: root.MachineMemory(memory), kvm: b.kvmProbe.probe(), grudge: 24 * time.Hour}, nil
}

// hardware returns the arguments that describe the machine. Descriptor 3 is
// its memory and 4 its monitor.
func (p *plan) hardware() []string {
	accelerator, cpu := "tcg,tb-size=128", p.board.emulatedCPU
	if p.kvm.usable {
		accelerator, cpu = "kvm", "host"
	}
	return []string{
		"-nodefaults", "-no-user-config", "-display", "none", "-nic", "none", "-no-reboot", "-serial", "stdio",
		"-sandbox", "on,obsolete=deny,elevateprivileges=deny,spawn=deny,resourcecontrol=deny",
		"-accel", accelerator, "-cpu", cpu, "-m", fmt.Sprint(p.ram >> 20),
		"-machine", p.board.machine + ",memory-backend=ram",
		"-object", fmt.Sprintf("memory-backend-file,id=ram,size=%d,mem-path=/proc/self/fd/3,share=on", p.ram),
		"-chardev", "socket,id=monitor,fd=4", "-qmp", "chardev:monitor",
		"-device", "pcie-root-port,id=bay,chassis=1,addr=1",
		"-drive", "if=none,id=root,format=raw,readonly=on,file=" + strings.ReplaceAll(p.media.Path(rootfs.Disk), ",", ",,"),
		"-device", "virtio-blk-pci,drive=root,addr=2",
	}
}

// kernel returns the arguments that say what to boot.
func (p *plan) kernel(options ...string) []string {
	// Under emulation these cost time, and a guest has no use for them: self-tests
	// of ciphers, auditing, and the security modules that would need a policy.
	options = append(options, p.board.kernelOptions, "quiet panic=-1 nowatchdog cryptomgr.notests audit=0 lsm=yama",
		fmt.Sprintf("%s=%d", wire.PortOption, wire.Port))
	return []string{"-kernel", p.root.Base.Kernel, "-initrd", p.media.Path(rootfs.Initrd), "-append", strings.Join(options, " ")}
}

// An instance is a QEMU process being set up.
type instance struct {
	*machine.Machine
	ram     *os.File
	monitor *monitor
}

// start makes a machine, and runs setUp as its boot.
func (p *plan) start(ctx context.Context, setUp func(*instance) error) (*machine.Machine, error) {
	ram, err := memoryFile("ram")
	if err != nil {
		return nil, err
	}
	defer ram.Close()
	// The seals keep QEMU from pulling the memory from under the vsock device.
	err = ram.Truncate(p.ram)
	if _, sealErr := unix.FcntlInt(ram.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_GROW); err != nil || sealErr != nil {
		return nil, errors.Join(err, sealErr)
	}
	m, err := machine.New()
	if err != nil {
		return nil, err
	}
	i := &instance{Machine: m, ram: ram}
	if err := m.Boot(ctx, func() error { return setUp(i) }); err != nil {
		return nil, err
	}
	return m, nil
}

func memoryFile(name string) (*os.File, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	return os.NewFile(uintptr(fd), name), nil
}

// spawn starts QEMU, with files as descriptors 5 and up.
func (p *plan) spawn(i *instance, args []string, files ...*os.File) error {
	conn, monitorEnd, err := machine.Pair()
	if err != nil {
		return err
	}
	defer monitorEnd.Close()
	i.Defer(func() { conn.Close() })
	i.monitor = newMonitor(conn)
	cmd := exec.Command(p.program, append(p.hardware(), args...)...)
	cmd.ExtraFiles = append([]*os.File{i.ram, monitorEnd}, files...)
	return i.Spawn("QEMU", cmd, nil)
}

// spawnWithVsock starts QEMU, and the helper that serves the character device "vsock".
func (p *plan) spawnWithVsock(i *instance, args ...string) error {
	helperEnd, qemuEnd, err := machine.FilePair()
	if err != nil {
		return err
	}
	defer helperEnd.Close()
	defer qemuEnd.Close()
	if err := p.spawn(i, append(args, "-chardev", "socket,id=vsock,fd=5"), qemuEnd); err != nil {
		return err
	}
	helper, err := machine.Helper()
	if err != nil {
		return err
	}
	helper.ExtraFiles = []*os.File{helperEnd, i.GuestEnd}
	return i.Spawn("the vsock device", helper, nil)
}

// boot starts a machine from its kernel.
func (p *plan) boot(ctx context.Context) (*machine.Machine, error) {
	return p.start(ctx, func(i *instance) error {
		if err := p.spawnWithVsock(i, append(p.kernel(), "-device", "vhost-user-vsock-pci,chardev=vsock,bus=bay")...); err != nil {
			return err
		}
		return i.AwaitGuest()
	})
}
