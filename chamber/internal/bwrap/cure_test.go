//go:build linux

package bwrap

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestAppArmorIsNamedOnlyWhereItRestricts(t *testing.T) {
	for setting, want := range map[string]bool{"1\n": true, "0\n": false} {
		cure := cureFor(fstest.MapFS{"proc/sys/kernel/apparmor_restrict_unprivileged_userns": {Data: []byte(setting)}})
		if strings.Contains(cure, "bwrap.apparmor") != want {
			t.Errorf("with the setting %q, the cure is %q", setting, cure)
		}
	}
}
