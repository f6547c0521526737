package rootfs

import (
	"debug/elf"
	"fmt"
	"os"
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

// openProgram does not wait on a pipe, or read from a device.
func openProgram(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	return os.Open(path)
}

func flawAt(path, arch string) (string, error) {
	file, err := openProgram(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	flaw := flawOf(file, arch)
	if flaw != "" {
		flaw += ", and a chamber runs only static Linux programs: build it with `CGO_ENABLED=0 GOOS=linux GOARCH=" + arch + " go build`"
	}
	return flaw, nil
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
