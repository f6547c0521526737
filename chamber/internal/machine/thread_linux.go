package machine

import (
	"runtime"
	"syscall"
)

func dieWithThread(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// onOwnThread runs f on a thread that runs nothing else afterwards.
func onOwnThread(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if syscall.Gettid() != syscall.Getpid() {
			f()
			return
		}
		// The main thread stands for the process and cannot be thrown away.
		defer runtime.UnlockOSThread()
		onOwnThread(f)
	}()
	<-done
}
