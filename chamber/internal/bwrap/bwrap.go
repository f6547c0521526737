//go:build linux

// Package bwrap is the backend that walls a guest in with namespaces and a
// seccomp filter. It is quick, but the guest shares the host's kernel.
package bwrap

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/chamber/internal/rootfs"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// nobody is who root starts a sandbox as, since no limit on processes binds root.
const nobody = 65534

// landing is where nobody finds the guest's root. Any folder would do.
const landing = "/tmp"

// A Backend starts sandboxes.
type Backend struct {
	program string
	filter  []byte
}

// New finds bubblewrap.
func New() (*Backend, error) {
	program, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, &machine.Lack{
			Detail: "bubblewrap is not installed",
			Cure:   "run `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`",
		}
	}
	filter, err := encodeFilter()
	return &Backend{program: program, filter: filter}, err
}

// Start implements [machine.Backend]. The guest sets the limit on memory.
func (b *Backend) Start(ctx context.Context, root *rootfs.Root, _ int64) (*machine.Machine, error) {
	dir, err := root.Folder(ctx)
	if err != nil {
		return nil, err
	}
	m, err := machine.New()
	if err != nil {
		return nil, err
	}
	err = m.Boot(ctx, func() error {
		if err := b.spawn(m, dir); err != nil {
			return err
		}
		return m.AwaitGuest()
	})
	if err != nil && strings.Contains(m.Console.Tail(), "bwrap: ") {
		return nil, &machine.Lack{Detail: err.Error(), Cure: cureFor(os.DirFS("/"))}
	}
	return m, err
}

// cureFor says how bubblewrap is made to work on the computer whose files root holds.
func cureFor(root fs.FS) string {
	const setting = "apparmor_restrict_unprivileged_userns"
	if value, _ := fs.ReadFile(root, "proc/sys/kernel/"+setting); strings.TrimSpace(string(value)) == "1" {
		return "AppArmor keeps bubblewrap from making user namespaces: install the profile examples/bwrap.apparmor, " +
			"or until the next boot run `sudo sysctl kernel." + setting + "=0`; or use the qemu backend"
	}
	return "bubblewrap 0.7 or later must be allowed to make user namespaces (see the sysctl user.max_user_namespaces); or use the qemu backend"
}

func (b *Backend) spawn(m *machine.Machine, dir string) error {
	filter, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer filter.Close()
	_, err = feed.Write(b.filter)
	if err := errors.Join(err, feed.Close()); err != nil {
		return err
	}
	cmd := exec.Command(b.program)
	cmd.ExtraFiles = []*os.File{m.GuestEnd, filter}
	return m.Spawn("bubblewrap", cmd, func() error {
		// Killed between forking its child and releasing it, bubblewrap strands
		// that child. --die-with-parent takes hold at the end of that stretch, and
		// a guest that starts with no host finds its stream closed and ends.
		cmd.SysProcAttr.Pdeathsig = 0
		if os.Geteuid() == 0 {
			cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
			if err := expose(dir); err == nil {
				dir = landing
			} else {
				fmt.Fprintf(&m.Console, "user %d must be able to reach %s, as it cannot be mounted: %v\n", nobody, dir, err)
			}
		}
		cmd.Args = append(cmd.Args, arguments(dir)...)
		return nil
	})
}

// expose shows dir at landing to this thread and its children alone. Root's
// cache is closed to other users, and copying the programs in would be slow.
func expose(dir string) error {
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		return err
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	return unix.Mount(dir, landing, "", unix.MS_BIND, "")
}

func arguments(root string) []string {
	user := strconv.Itoa(wire.User)
	return []string{
		"--unshare-all", "--unshare-user", "--uid", user, "--gid", user, "--hostname", "chamber",
		"--die-with-parent", "--as-pid-1", "--cap-drop", "ALL", "--seccomp", "4",
		"--ro-bind", root, "/",
		"--proc", "/proc",
		"--dev", "/dev", "--remount-ro", "/dev",
		"--perms", "0700", "--size", strconv.Itoa(wire.ScratchSize), "--tmpfs", wire.Scratch,
		"--setenv", "GOMAXPROCS", "2",
		wire.Init, wire.SandboxArg,
	}
}

// Diagnose implements [machine.Backend].
func (b *Backend) Diagnose(ctx context.Context, root *rootfs.Root, memory int64) []machine.Finding {
	walls := machine.Finding{
		Subject: "walls", OK: true,
		Detail: b.program + ": namespaces and seccomp, on this computer's own kernel",
	}
	m, err := b.Start(ctx, root, memory)
	if lack, ok := errors.AsType[*machine.Lack](err); ok {
		walls.OK, walls.Detail, walls.Cure = false, lack.Detail, lack.Cure
	} else if err != nil {
		walls.OK, walls.Detail = false, err.Error()
	} else {
		m.Kill()
	}
	return []machine.Finding{walls}
}
