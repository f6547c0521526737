package chamber

import (
	"fmt"
	"os"

	"github.com/emaildrop/emaildrop/chamber/internal/machine"
)

// Helper must be the first call of main, and of TestMain. Code that touches a
// guest's memory or the Virtualization framework runs in a copy of this
// program, one for each chamber, with no environment and no configuration. In
// such a copy Helper does that job and exits. Otherwise it returns at once.
func Helper() {
	if len(os.Args) == 0 || os.Args[0] != machine.HelperName {
		return
	}
	if err := help(os.Args[1:]); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", machine.HelperName, err)
		os.Exit(1)
	}
	os.Exit(0)
}
