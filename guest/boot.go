//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emaildrop/emaildrop/guest/wire"
)

const (
	rootDisk = "/dev/vda"
	newRoot  = "/root"
	// plain marks a file system that holds neither programs nor devices.
	plain = unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC
)

// runMachine is all of a virtual machine's life. It returns only on a kernel that is no chamber's.
func runMachine() error {
	options, err := kernelOptions()
	if err != nil {
		return err
	}
	port, err := strconv.ParseUint(options[wire.PortOption], 10, 32)
	if err != nil {
		return fmt.Errorf("this is no chamber: the kernel's command line has no %s", wire.PortOption)
	}
	_, template := options[wire.TemplateOption]
	group, err := boot(template)
	if err == nil {
		err = serve(&virtualMachine{port: uint32(port), group: group, template: template})
	}
	complain(err)
	// To exit would panic the kernel, which vz does not report.
	return unix.Reboot(unix.LINUX_REBOOT_CMD_POWER_OFF)
}

// boot goes from the initial RAM disk to where the host can be dialled, and
// returns the commands' control group.
func boot(template bool) (group int, err error) {
	defer adoptConsole()
	for _, step := range []func() error{loadModules, enterRoot, harden, raiseLoopback} {
		if err := step(); err != nil {
			return 0, err
		}
	}
	if group, err = makeGroup(); err == nil && template {
		err = prepareTemplate()
	}
	return group, err
}

func kernelOptions() (map[string]string, error) {
	if _, err := os.Stat("/proc/cmdline"); err != nil {
		if err := mount("proc", "/proc", "proc", plain, ""); err != nil {
			return nil, err
		}
	}
	line, err := os.ReadFile("/proc/cmdline")
	options := map[string]string{}
	for option := range strings.FieldsSeq(string(line)) {
		name, value, _ := strings.Cut(option, "=")
		options[name] = value
	}
	return options, err
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := os.MkdirAll(target, 0o755); err != nil {
		return err
	}
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return fmt.Errorf("mounting %s on %s: %w", source, target, err)
	}
	return nil
}

func loadModules() error {
	modules, err := filepath.Glob(wire.ModuleDir + "/*")
	if err != nil {
		return err
	}
	for _, module := range modules {
		content, err := os.ReadFile(module)
		if err != nil {
			return err
		}
		if err := unix.InitModule(content, ""); err != nil {
			return fmt.Errorf("loading %s: %w", module, err)
		}
	}
	return os.RemoveAll(wire.ModuleDir)
}

// enterRoot moves to the read-only disk. The initial RAM disk cannot be left by pivot_root.
func enterRoot() error {
	if err := mount("dev", "/dev", "devtmpfs", unix.MS_NOSUID|unix.MS_NOEXEC, ""); err != nil {
		return err
	}
	for range 1000 {
		if _, err := os.Stat(rootDisk); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		time.Sleep(5 * time.Millisecond)
	}
	if err := mount(rootDisk, newRoot, "erofs", unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV, ""); err != nil {
		return err
	}
	scratch := fmt.Sprintf("size=%d,mode=0700,uid=%d,gid=%[2]d", wire.ScratchSize, wire.User)
	return errors.Join(
		os.Symlink("/proc/self/fd", "/dev/fd"),
		os.Symlink("fd/0", "/dev/stdin"),
		os.Symlink("fd/1", "/dev/stdout"),
		os.Symlink("fd/2", "/dev/stderr"),
		mount("/dev", newRoot+"/dev", "", unix.MS_MOVE, ""),
		mount("/proc", newRoot+"/proc", "", unix.MS_MOVE, ""),
		mount("scratch", newRoot+wire.Scratch, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, scratch),
		os.Chdir(newRoot),
		mount(".", "/", "", unix.MS_MOVE, ""),
		unix.Chroot("."),
		os.Chdir("/"),
	)
}

// adoptConsole matters where the console's driver is a module, so that the
// kernel had no console to give to this process. A guest can do without one.
func adoptConsole() {
	console, err := unix.Open("/dev/console", unix.O_WRONLY|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err == nil && console > 2 {
		_ = unix.Dup3(console, 1, 0)
		_ = unix.Dup3(console, 2, 0)
		unix.Close(console)
	}
}

// harden shuts the parts of the kernel that most exploits go through.
func harden() error {
	return errors.Join(
		unix.Sethostname([]byte("chamber")),
		set("/proc/sys/kernel/modules_disabled", 1),
		set("/proc/sys/kernel/unprivileged_bpf_disabled", 1),
		set("/proc/sys/user/max_user_namespaces", 0),
	)
}

func set(file string, value int64) error {
	return os.WriteFile(file, strconv.AppendInt(nil, value, 10), 0)
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
