//go:build !linux

package machine

import "syscall"

// dieWithThread has no means here: a child must watch for its parent's end itself.
func dieWithThread(*syscall.SysProcAttr) {}

func onOwnThread(f func()) { f() }
