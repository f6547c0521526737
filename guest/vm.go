//go:build linux

package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"github.com/mdlayher/vsock"
	"golang.org/x/sys/unix"

	"github.com/emaildrop/emaildrop/guest/wire"
)

const (
	groupRoot = "/sys/fs/cgroup"
	groupDir  = groupRoot + "/commands"
)

// A virtualMachine is a kernel of the guest's own. Commands run as an
// unprivileged user, in one control group that bounds them all.
type virtualMachine struct {
	port uint32
	// group is a descriptor of groupDir.
	group int
	// template is true until the host has been told that it may save the machine.
	template bool
}

func makeGroup() (int, error) {
	if err := errors.Join(
		mount("sys", "/sys", "sysfs", plain|unix.MS_RDONLY, ""),
		mount("cgroup", groupRoot, "cgroup2", plain, ""),
		os.WriteFile(groupRoot+"/cgroup.subtree_control", []byte("+memory +pids"), 0),
		os.Mkdir(groupDir, 0o755),
		set(groupDir+"/pids.max", wire.MaxTasks),
		set(groupDir+"/memory.oom.group", 1),
	); err != nil {
		return 0, err
	}
	return unix.Open(groupDir, unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
}

// connect waits for the vsock device, which a restored machine gets only after it wakes.
func (m *virtualMachine) connect() (net.Conn, error) {
	events, err := deviceEvents()
	if err != nil {
		return nil, err
	}
	defer events.Close()
	for {
		conn, err := vsock.Dial(vsock.Host, m.port, nil)
		switch {
		case err == nil:
			return conn, nil
		case errors.Is(err, unix.ENODEV):
			if err := m.awaitDriver(events); err != nil {
				return nil, err
			}
		case !errors.Is(err, unix.ETIMEDOUT):
			return nil, err
		}
	}
}

func deviceEvents() (*os.File, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_KOBJECT_UEVENT)
	if err != nil {
		return nil, err
	}
	const kernelGroup = 1
	return os.NewFile(uintptr(fd), "device events"), unix.Bind(fd, &unix.SockaddrNetlink{Family: unix.AF_NETLINK, Groups: kernelGroup})
}

// awaitDriver returns when a driver has taken a device. A template is saved while it waits here.
func (m *virtualMachine) awaitDriver(events *os.File) error {
	if m.template {
		m.template = false
		fmt.Println(wire.TemplateReady)
	}
	event := make([]byte, 256)
	for {
		n, err := events.Read(event)
		if err != nil || bytes.HasPrefix(event[:n], []byte("bind@")) {
			return err
		}
	}
}

func (m *virtualMachine) begin(hello *wire.Hello) error {
	if err := reseed(hello.Entropy); err != nil {
		return fmt.Errorf("reseeding the kernel: %w", err)
	}
	return errors.Join(m.setClock(hello.Time), set(groupDir+"/memory.max", hello.Memory))
}

// reseed makes all later random numbers depend on entropy.
func reseed(entropy []byte) error {
	random, err := unix.Open("/dev/urandom", unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(random)
	// This is a struct rand_pool_info: bits to credit, length, bytes.
	pool := binary.NativeEndian.AppendUint32(nil, uint32(8*len(entropy)))
	pool = append(binary.NativeEndian.AppendUint32(pool, uint32(len(entropy))), entropy...)
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(random), unix.RNDADDENTROPY, uintptr(unsafe.Pointer(&pool[0]))); errno != 0 {
		return errno
	}
	return unix.IoctlSetInt(random, unix.RNDRESEEDCRNG, 0)
}

func (m *virtualMachine) setClock(now time.Time) error {
	spec := unix.NsecToTimespec(now.UnixNano())
	return os.NewSyscallError("clock_settime", unix.ClockSettime(unix.CLOCK_REALTIME, &spec))
}

func (m *virtualMachine) confine(program string, argv []string) (string, []string, *syscall.SysProcAttr) {
	return program, argv, &syscall.SysProcAttr{
		Setsid:      true,
		Credential:  &syscall.Credential{Uid: wire.User, Gid: wire.User},
		UseCgroupFD: true,
		CgroupFD:    m.group,
	}
}

func (m *virtualMachine) crowded() bool { return happened("pids.events", "max") }

func (m *virtualMachine) starved(f failure) bool {
	// The kernel refuses outright one request for more than the machine has.
	return f.complained || happened("memory.events", "oom_kill")
}

// happened reports whether one of the control group's counters is above zero.
func happened(file, event string) bool {
	counters, _ := os.ReadFile(groupDir + "/" + file)
	for line := range strings.Lines(string(counters)) {
		if count, ok := strings.CutPrefix(line, event+" "); ok {
			return count != "0\n"
		}
	}
	return false
}
