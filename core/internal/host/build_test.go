package host

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestDamagedPartsAreNotWhole(t *testing.T) {
	for name, damage := range map[string]func(path string) error{
		"nothing":   func(string) error { return nil },
		"cut short": func(path string) error { return os.Truncate(path, 1) },
		"gone":      os.Remove,
	} {
		dir := t.TempDir()
		part := filepath.Join(dir, "emaildrop-plugin-imap")
		writeErr := os.WriteFile(part, []byte("program"), 0o600)
		listing, err := sums(dir)
		if err := errors.Join(writeErr, err, os.WriteFile(filepath.Join(dir, sumsName), listing, 0o600), damage(part)); err != nil {
			t.Fatal(err)
		}
		if isWhole(dir) != (name == "nothing") {
			t.Errorf("%s: whole is %v", name, isWhole(dir))
		}
	}
}
