//go:build !linux

package inbox

// isOpenForWriting cannot tell here; a file's settling time has to do.
func isOpenForWriting(string) bool { return false }
