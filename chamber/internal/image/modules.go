package image

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/emaildrop/emaildrop/chamber/internal/debian"
)

const (
	moduleSuffix       = ".ko"
	packedModuleSuffix = moduleSuffix + ".xz"
)

// guestModules names the drivers that a guest needs: its bus, its stream to
// the host, its root disk, and the console that vz has. Change recipe with it.
func guestModules() []string {
	return []string{"virtio_pci", "vmw_vsock_virtio_transport", "virtio_blk", "erofs", "virtio_console"}
}

// selectModules picks from the files of a kernel package the wanted modules,
// each after those it depends on. It leaves out the ones that are built in.
func selectModules(files map[string][]byte, wanted []string) ([]part, error) {
	loadable := map[string][]byte{}
	settled := map[string]bool{}
	for name, content := range files {
		switch {
		case strings.HasSuffix(name, packedModuleSuffix):
			loadable[moduleName(strings.TrimSuffix(name, ".xz"))] = content
		case path.Base(name) == "modules.builtin":
			for builtin := range strings.FieldsSeq(string(content)) {
				settled[moduleName(builtin)] = true
			}
		}
	}

	var ordered []part
	var add func(names []string) error
	add = func(names []string) error {
		for _, name := range names {
			if settled[name] {
				continue
			}
			settled[name] = true
			packed, ok := loadable[name]
			if !ok {
				return fmt.Errorf("the kernel has no module %s", name)
			}
			content, needs, err := unpackModule(packed)
			if err != nil {
				return fmt.Errorf("module %s: %w", name, err)
			}
			if err := add(needs); err != nil {
				return err
			}
			ordered = append(ordered, part{name + moduleSuffix, content})
		}
		return nil
	}
	err := add(wanted)
	return ordered, err
}

// unpackModule spares each guest the work of decompressing.
func unpackModule(packed []byte) (module []byte, needs []string, _ error) {
	reader, err := debian.Decompress(".xz", packed)
	if err == nil {
		module, err = io.ReadAll(reader)
	}
	if err == nil {
		needs, err = dependencies(module)
	}
	return module, needs, err
}

// moduleName spells a module as the kernel does, to which "-" and "_" are one.
func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(path.Base(file), moduleSuffix), "-", "_")
}

// dependencies asks the module itself, since modules.dep is not in the
// package but made when it is installed.
func dependencies(module []byte) ([]string, error) {
	file, err := elf.NewFile(bytes.NewReader(module))
	if err != nil {
		return nil, err
	}
	section := file.Section(".modinfo")
	if section == nil {
		return nil, errors.New("it has no .modinfo section")
	}
	info, err := section.Data()
	if err != nil {
		return nil, err
	}
	var names []string
	for field := range strings.SplitSeq(string(info), "\x00") {
		if list, ok := strings.CutPrefix(field, "depends="); ok && list != "" {
			for name := range strings.SplitSeq(list, ",") {
				names = append(names, moduleName(name))
			}
		}
	}
	return names, nil
}
