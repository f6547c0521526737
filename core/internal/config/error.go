package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// An Error is one or more mistakes in the configuration.
type Error struct {
	diagnostics hcl.Diagnostics
	source      map[string]*hcl.File
}

// Explain turns diagnostics about c into an [*Error], or nil if there is none.
func (c *Config) Explain(diagnostics hcl.Diagnostics) error {
	if !diagnostics.HasErrors() {
		return nil
	}
	return &Error{diagnostics, c.source}
}

// Error gives each mistake with its file, line and snippet.
func (e *Error) Error() string {
	var text strings.Builder
	_ = hcl.NewDiagnosticTextWriter(&text, e.source, 0, false).WriteDiagnostics(e.diagnostics) // a Builder cannot fail
	return strings.TrimSpace(text.String())
}

// Mistake makes a diagnostic about a place in the file.
func Mistake(at hcl.Range, summary string, detail error) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail.Error(), Subject: &at}
}
