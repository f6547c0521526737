package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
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

// clarify adds the cure to HCL's complaints about our functions, and leaves out
// its remark that an expression it has just refused has no value.
func clarify(diagnostics hcl.Diagnostics) (clearer hcl.Diagnostics) {
	for i, diagnostic := range diagnostics {
		if i > 0 && strings.HasSuffix(diagnostic.Detail, "value must be known") {
			continue
		}
		call, _ := diagnostic.Expression.(*hclsyntax.FunctionCallExpr)
		switch {
		case strings.Contains(diagnostic.Detail, "but have "+slotType.FriendlyName()):
			diagnostic.Detail += ` A slot stands for a whole token: write "--date", date(), or match the token with pattern().`
		case call != nil && (call.Name == "env" || call.Name == "file") &&
			(diagnostic.Summary == "Function calls not allowed" || diagnostic.Summary == "Call to unknown function"):
			diagnostic.Detail = call.Name + "() works only in a tool's settings, which keeps secrets out of argv and logs."
		}
		clearer = append(clearer, diagnostic)
	}
	return clearer
}
