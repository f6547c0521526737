package chamber

import (
	"fmt"

	"github.com/emaildrop/emaildrop/chamber/internal/bwrap"
	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/chamber/internal/qemu"
)

const defaultBackend = "qemu"

func newBackend(config Config, arch string) (machine.Backend, error) {
	switch config.Backend {
	case "qemu":
		return qemu.New(qemu.Config{Arch: arch, CacheDir: config.CacheDir, Snapshot: config.Snapshot, Log: config.Log})
	case "bwrap":
		return bwrap.New()
	}
	return nil, &machine.Lack{
		Detail: fmt.Sprintf("Linux has no backend %q", config.Backend),
		Cure:   `use "auto", "qemu" or "bwrap"`,
	}
}

func help([]string) error { return qemu.Help() }
