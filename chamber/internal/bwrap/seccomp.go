//go:build linux

package bwrap

import (
	"encoding/binary"
	"runtime"
	"slices"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Offsets in a struct seccomp_data. Both architectures are little-endian, so
// firstArgument is the low half, which is all that the kernel reads of these calls.
const (
	callNumber    = 0
	architecture  = 4
	firstArgument = 16
)

// x32Calls is where the numbers of a second set of system calls begin on amd64.
const x32Calls = 0x40000000

func nativeArchitecture() uint32 {
	if runtime.GOARCH == "arm64" {
		return unix.AUDIT_ARCH_AARCH64
	}
	return unix.AUDIT_ARCH_X86_64
}

// absentCalls fail as on a kernel without them, which programs allow for.
func absentCalls() []uint32 {
	return []uint32{
		// These do what the rules below forbid, where a filter cannot look.
		unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER, unix.SYS_CLONE3,
		// These take memory that no resource limit counts.
		unix.SYS_MEMFD_CREATE, unix.SYS_MEMFD_SECRET, unix.SYS_SHMGET, unix.SYS_MSGGET, unix.SYS_SEMGET,
		// These open much of the kernel, or the user's keys and logs, and no tool needs them.
		unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_PTRACE, unix.SYS_SETNS,
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_SYSLOG,
	}
}

// filter returns the seccomp program. Above all it refuses vsock, which no
// namespace confines.
func filter() []bpf.Instruction {
	allow := bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}
	refuse := func(errno unix.Errno) bpf.Instruction {
		return bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}
	}
	sockets := slices.Concat(
		load(firstArgument),
		when(bpf.JumpEqual, unix.AF_UNIX, allow),
		when(bpf.JumpEqual, unix.AF_INET, allow),
		when(bpf.JumpEqual, unix.AF_INET6, allow),
		when(bpf.JumpEqual, unix.AF_NETLINK, allow),
		[]bpf.Instruction{refuse(unix.EAFNOSUPPORT)},
	)
	namespaces := slices.Concat(
		load(firstArgument),
		when(bpf.JumpBitsSet, unix.CLONE_NEWUSER, refuse(unix.EPERM)),
		[]bpf.Instruction{allow},
	)
	program := slices.Concat(
		load(architecture),
		when(bpf.JumpNotEqual, nativeArchitecture(), bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS}),
		load(callNumber),
		when(bpf.JumpGreaterOrEqual, x32Calls, refuse(unix.ENOSYS)),
		when(bpf.JumpEqual, unix.SYS_SOCKET, sockets...),
		when(bpf.JumpEqual, unix.SYS_SOCKETPAIR, sockets...),
		when(bpf.JumpEqual, unix.SYS_CLONE, namespaces...),
		when(bpf.JumpEqual, unix.SYS_UNSHARE, namespaces...),
	)
	for _, call := range absentCalls() {
		program = append(program, when(bpf.JumpEqual, call, refuse(unix.ENOSYS))...)
	}
	return append(program, allow)
}

func load(offset uint32) []bpf.Instruction {
	return []bpf.Instruction{bpf.LoadAbsolute{Off: offset, Size: 4}}
}

// when runs body, which must return, if the loaded word passes the test.
func when(test bpf.JumpTest, value uint32, body ...bpf.Instruction) []bpf.Instruction {
	return append([]bpf.Instruction{bpf.JumpIf{Cond: test, Val: value, SkipFalse: uint8(len(body))}}, body...)
}

// encodeFilter returns the filter as an array of struct sock_filter.
func encodeFilter() ([]byte, error) {
	program, err := bpf.Assemble(filter())
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, program)
}
