package rootfs

import (
	"debug/elf"
	"fmt"
	"os"
)

// CheckProgram returns an error, with the cure, unless the file at path can
// run in a guest of the given architecture.
func CheckProgram(path, arch string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if flaw := flawOf(file, arch); flaw != "" {
		return fmt.Errorf("%s %s, and a chamber runs only static Linux programs for %s: build it with `CGO_ENABLED=0 GOOS=linux GOARCH=%[3]s go build`",
			path, flaw, arch)
	}
	return nil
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
