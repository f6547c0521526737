package rootfs

import (
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// CheckProgram returns an error, with the cure, unless the file at path can
// run in a guest of the given architecture.
func CheckProgram(path, arch string) error {
	flaw, err := flawAt(path, arch)
	if flaw != "" {
		return fmt.Errorf("%s %s", path, flaw)
	}
	return err
}

// openRegular does not wait on a pipe, or read from a device.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	return os.Open(path)
}

func flawAt(path, arch string) (string, error) {
	file, err := openRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if isCutShort(file) {
		return "is cut short", nil
	}
	flaw := flawOf(file, arch)
	if flaw != "" {
		flaw += ", and a chamber runs only static Linux programs: build it with `CGO_ENABLED=0 GOOS=linux GOARCH=" + arch + " go build`"
	}
	return flaw, nil
}

// isCutShort reports whether file begins as a program, and ends before all that its headers name.
func isCutShort(file *os.File) bool {
	magic := make([]byte, len(elf.ELFMAG))
	if _, err := file.ReadAt(magic, 0); err != nil || string(magic) != elf.ELFMAG {
		return false
	}
	program, err := elf.NewFile(file)
	if err != nil {
		return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	}
	info, err := file.Stat()
	return err == nil && slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Off+p.Filesz > uint64(info.Size()) })
}

func flawOf(file *os.File, arch string) string {
	program, err := elf.NewFile(file)
	if err != nil || program.Type != elf.ET_EXEC && program.Type != elf.ET_DYN || program.Entry == 0 {
		return "is not a Linux program"
	}
	if program.OSABI != elf.ELFOSABI_NONE && program.OSABI != elf.ELFOSABI_LINUX {
		return "is built for another system"
	}
	if program.Machine != map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[arch] {
		return "is built for another processor"
	}
	for _, segment := range program.Progs {
		if segment.Type == elf.PT_INTERP {
			return "is dynamically linked"
		}
	}
	return ""
}
