package config

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"golang.org/x/net/publicsuffix"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/core/internal/argv"
	"github.com/emaildrop/emaildrop/sdk"
)

// Warnings returns what loads but will not work, or grants more than it seems
// to, each with its place in the file. commands returns those that a chamber
// with some packages has, or nil if that is not known.
func (c *Config) Warnings(commands func(packages []string) []string) (warnings []string) {
	for _, tool := range c.Tools {
		warn := func(at hcl.Range, err error) {
			if err != nil {
				warnings = append(warnings, fmt.Sprintf("%s line %d: tool %q: %v", at.Filename, at.Start.Line, tool.Name, err))
			}
		}
		for _, pattern := range tool.EgressList {
			warn(tool.Range, tool.checkTarget(pattern))
		}
		for _, form := range tool.Allow {
			if tool.Plugin == "command" {
				warn(tool.Range, checkShell(form))
				warn(tool.Range, tool.checkProgram(form, commands(tool.Packages)))
			}
		}
		for _, hook := range tool.Hooks {
			if hook.Name == sdk.HookPart && hook.when == nil && tool.Online() {
				warn(tool.Range, errors.New(`it reaches a server, and is shown every unread attachment; for links alone, add when = part.url != ""`))
			}
			if !hook.canPass() {
				warn(hook.argv.Range(), fmt.Errorf("no allow block can ever match the argv of its %s hook, so each call will be refused", hook.Name))
			}
		}
	}
	return warnings
}

func (t *Tool) checkTarget(pattern string) error {
	host, _, _ := net.SplitHostPort(pattern)
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if suffix, wildcard := strings.CutPrefix(host, "*."); wildcard {
		// An unlisted top-level name, such as lan, counts as a suffix too, but is not public.
		if public, icann := publicsuffix.PublicSuffix("any." + suffix); public == suffix && (icann || strings.Contains(suffix, ".")) {
			return fmt.Errorf("anyone can get a name under %s, so %q lets the tool reach anyone; name the hosts that it needs", suffix, pattern)
		}
		return nil
	}
	target, _ := broker.ParseTarget(pattern)
	for pinned := range t.Pins {
		if other, _ := broker.ParseTarget(pinned); other == target {
			return nil
		}
	}
	if isPrivate(host) {
		return fmt.Errorf(`%s is private, so the broker will refuse it; add pin = { %q = "ADDRESS:PORT" }`, host, pattern)
	}
	return nil
}

// isPrivate goes by the look of a host, and asks no resolver.
func isPrivate(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		address = address.Unmap()
		shared := netip.MustParsePrefix("100.64.0.0/10") // RFC 6598; Tailscale's too
		return !address.IsGlobalUnicast() || address.IsPrivate() || shared.Contains(address)
	}
	local := []string{".localhost", ".local", ".internal", ".home.arpa", ".lan", ".home", ".localdomain"}
	return !strings.Contains(host, ".") || slices.ContainsFunc(local, func(suffix string) bool { return strings.HasSuffix(host, suffix) })
}

// checkShell finds an open slot where a shell expects its script. One after the
// script is only data, which the script reads as "$1".
func checkShell(form argv.Form) error {
	isShell := func(word string) bool {
		return slices.Contains([]string{"sh", "ash", "hush", "dash", "bash", "zsh"}, path.Base(word))
	}
	takesScript := regexp.MustCompile(`^-[a-z]*c[a-z]*$`).MatchString
	shell, script := false, false
	for _, slot := range form {
		words := slot.Words()
		switch {
		case script && slot.Open():
			return fmt.Errorf(`%v lets the caller choose a shell's script; write the script out, and pass the slot after it, as in "sh", "-c", "echo \"$1\"", "sh", text(80)`, form)
		case shell && slices.ContainsFunc(words, takesScript):
			script = true
		case script && len(words) > 0 && !strings.HasPrefix(words[0], "-"):
			return nil
		default:
			shell = shell || slices.ContainsFunc(words, isShell)
		}
	}
	return nil
}

func (t *Tool) checkProgram(form argv.Form, commands []string) (err error) {
	if len(form) == 0 || commands == nil {
		return nil
	}
	for _, word := range form[0].Words() {
		name := strings.TrimPrefix(strings.TrimPrefix(word, "/usr"), "/bin/")
		// Of a package's files, only those in /bin are known here.
		if t.Files[word] != "" || t.Files["/bin/"+name] != "" || t.Files["/usr/bin/"+name] != "" || len(t.Packages) > 0 && strings.Contains(name, "/") {
			continue
		}
		if !slices.Contains(commands, name) && !slices.ContainsFunc(t.Programs, func(p string) bool { return filepath.Base(p) == name }) {
			err = errors.Join(err, fmt.Errorf("its chamber has no program %q; add its Debian package to packages, or a static binary to programs", word))
		}
	}
	return err
}

// canPass reports whether some argv of the hook might pass the allowlist. It
// tries each minute of the day and each day of some years, and takes all that
// comes from a mail for anything.
func (h *Hook) canPass() bool {
	for i := range 24 * 60 {
		value, diagnostics := h.argv.Value(h.argv.openScope(i))
		if diagnostics.HasErrors() || !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
			return true
		}
		tokens := value.AsValueSlice()
		if slices.ContainsFunc(h.Tool.Allow, func(form argv.Form) bool { return slices.EqualFunc(form, tokens, mayAccept) }) {
			return true
		}
		if !h.argv.varies() {
			break
		}
	}
	return false
}

func mayAccept(slot argv.Slot, token cty.Value) bool {
	word, err := convert.Convert(token, cty.String)
	return err != nil || !word.IsKnown() || word.IsNull() || slot.Accepts(word.AsString())
}

// openScope has the nth sample of an event's day and time, and no other fact known.
func (e *expression) openScope(n int) *hcl.EvalContext {
	const daysBack = 30
	scope := e.scope(Facts{})
	for _, name := range e.facts {
		attributes := scope.Variables[name].AsValueMap()
		for key, value := range attributes {
			attributes[key] = cty.UnknownVal(value.Type())
		}
		if name == eventVariable {
			attributes["date"] = cty.StringVal(time.Now().AddDate(0, 0, n-daysBack).Format(time.DateOnly))
			attributes["time"] = cty.StringVal(fmt.Sprintf("%02d:%02d", n/60, n%60))
			attributes["days_away"] = cty.NumberIntVal(int64(n - daysBack))
		}
		scope.Variables[name] = cty.ObjectVal(attributes)
	}
	if home := scope.Variables["home"]; home.IsNull() {
		scope.Variables["home"] = cty.UnknownVal(home.Type())
	}
	return scope
}
