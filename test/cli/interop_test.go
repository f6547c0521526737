//go:build interop

package cli_test

import "testing"

// These transcripts download packages from Debian.
func TestTranscriptsWithPackages(t *testing.T) { runTranscripts(t, "testdata/packages") }
