package inbox

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// isOpenForWriting catches a copy that has stalled: Linux grants no read lease
// on a file that any process can still write to.
func isOpenForWriting(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() // and with it the lease
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
