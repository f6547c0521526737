package chamber

import (
	"fmt"

	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/chamber/internal/vz"
)

const defaultBackend = "vz"

func newBackend(config Config, _ string) (machine.Backend, error) {
	if config.Backend == "vz" {
		return vz.New()
	}
	return nil, &machine.Lack{Detail: fmt.Sprintf("macOS has no backend %q", config.Backend), Cure: `use "auto" or "vz"`}
}

func help(args []string) error { return vz.Help(args) }
