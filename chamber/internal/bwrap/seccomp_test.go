//go:build linux

package bwrap

import (
	"encoding/binary"
	"testing"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// verdict interprets the very bytes that bubblewrap is given. No call is made.
func verdict(t *testing.T, arch, call, argument uint32) uint32 {
	t.Helper()
	encoded, err := encodeFilter()
	if err != nil {
		t.Fatal(err)
	}
	raw := make([]bpf.RawInstruction, len(encoded)/unix.SizeofSockFilter)
	if _, err := binary.Decode(encoded, binary.NativeEndian, raw); err != nil {
		t.Fatal(err)
	}
	program, _ := bpf.Disassemble(raw)
	vm, err := bpf.NewVM(program)
	if err != nil {
		t.Fatal(err)
	}
	// The interpreter loads words in network order, where seccomp loads them in the host's.
	data, _ := binary.Append(nil, binary.BigEndian, [16]uint32{0: call, 1: arch, 4: argument})
	result, err := vm.Run(data)
	if err != nil {
		t.Fatal(err)
	}
	return uint32(result)
}

const allowed = unix.SECCOMP_RET_ALLOW

func refused(errno unix.Errno) uint32 { return unix.SECCOMP_RET_ERRNO | uint32(errno) }

func TestFilterAllowsOnlyUnixInetAndNetlinkSockets(t *testing.T) {
	for family := range uint32(64) {
		want := refused(unix.EAFNOSUPPORT)
		switch family {
		case unix.AF_UNIX, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK:
			want = allowed
		}
		for _, call := range []uint32{unix.SYS_SOCKET, unix.SYS_SOCKETPAIR} {
			if got := verdict(t, nativeArchitecture(), call, family); got != want {
				t.Errorf("call %d, family %d: got %#x, want %#x", call, family, got, want)
			}
		}
	}
}

func TestFilterLeavesNoWayAround(t *testing.T) {
	native := nativeArchitecture()
	for name, c := range map[string]struct{ arch, call, argument, want uint32 }{
		"read":                      {native, unix.SYS_READ, unix.AF_VSOCK, allowed},
		"a thread":                  {native, unix.SYS_CLONE, unix.CLONE_VM | unix.CLONE_THREAD, allowed},
		"clone a user namespace":    {native, unix.SYS_CLONE, unix.CLONE_NEWUSER | unix.CLONE_NEWNS, refused(unix.EPERM)},
		"unshare a user namespace":  {native, unix.SYS_UNSHARE, unix.CLONE_NEWUSER, refused(unix.EPERM)},
		"clone3":                    {native, unix.SYS_CLONE3, 0, refused(unix.ENOSYS)},
		"io_uring":                  {native, unix.SYS_IO_URING_SETUP, 0, refused(unix.ENOSYS)},
		"memfd":                     {native, unix.SYS_MEMFD_CREATE, 0, refused(unix.ENOSYS)},
		"the user's keys":           {native, unix.SYS_KEYCTL, 0, refused(unix.ENOSYS)},
		"vsock by the x32 calls":    {native, x32Calls | unix.SYS_SOCKET, unix.AF_VSOCK, refused(unix.ENOSYS)},
		"socketcall by 32-bit ones": {unix.AUDIT_ARCH_I386, 102, 1, unix.SECCOMP_RET_KILL_PROCESS},
	} {
		if got := verdict(t, c.arch, c.call, c.argument); got != c.want {
			t.Errorf("%s: got %#x, want %#x", name, got, c.want)
		}
	}
}
