package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"

	"github.com/emaildrop/emaildrop/sdk"
)

type onBlock struct {
	Name  string         `hcl:"name,label"`
	Range hcl.Range      `hcl:",def_range"`
	When  *hcl.Attribute `hcl:"when"`
	Argv  *hcl.Attribute `hcl:"argv"`
	Input *hcl.Attribute `hcl:"input"`
	At    *hcl.Attribute `hcl:"at"`
}

// A Hook is an on block: when a tool is called, and with what.
type Hook struct {
	Name sdk.Hook
	Tool *Tool
	// ShowEvent is input = "event": the tool sees the event, not only its argv.
	ShowEvent bool
	// At is the time of day of a digest, on the user's clock.
	At sdk.Clock

	when, argv *expression
}

// Hooks returns all that there are.
func Hooks() []sdk.Hook {
	return []sdk.Hook{sdk.HookPoll, sdk.HookMail, sdk.HookPart, sdk.HookText, sdk.HookEvent, sdk.HookWrite, sdk.HookNotify, sdk.HookDigest}
}

// ParseHook accepts the name of a hook.
func ParseHook(name string) (sdk.Hook, error) { return choice(Hooks()...)(name) }

// variablesOf returns the facts that a hook's when and argv can ask about. The
// write and digest hooks make one call for many events, which when chooses among.
func variablesOf(hook sdk.Hook) (when, argv []string) {
	switch hook {
	case sdk.HookPart:
		when = []string{mailVariable, partVariable}
	case sdk.HookText:
		when = []string{mailVariable}
	case sdk.HookEvent:
		when = []string{mailVariable, eventVariable}
	case sdk.HookNotify:
		when = []string{mailVariable, eventVariable, noticeVariable}
	case sdk.HookWrite, sdk.HookDigest:
		return []string{mailVariable, eventVariable}, nil
	default:
	}
	return when, when
}

// Selects reports whether the hook's call is for many events, of which
// [Hook.Wants] lets only some through.
func (h *Hook) Selects() bool {
	return (h.Name == sdk.HookWrite || h.Name == sdk.HookDigest) && h.when.varies()
}

// Wants evaluates `when`.
func (h *Hook) Wants(facts Facts) (bool, error) {
	wanted, diagnostics := h.when.holds(facts)
	return wanted, h.explain(diagnostics)
}

// Argv returns the argv to call the tool with, or false if `when` says not to
// call it. A hook that [Hook.Selects] is always to be called.
func (h *Hook) Argv(facts Facts) (tokens []string, wanted bool, err error) {
	tokens, wanted, diagnostics := h.evaluate(facts)
	if diagnostics.HasErrors() {
		return nil, false, h.explain(diagnostics)
	}
	return tokens, wanted, nil
}

func (h *Hook) explain(diagnostics hcl.Diagnostics) error {
	if !diagnostics.HasErrors() {
		return nil
	}
	return fmt.Errorf("tool %q: %w", h.Tool.Name, diagnostics)
}

// evaluate reads argv only after when, which may be what guards it from a null.
func (h *Hook) evaluate(facts Facts) (tokens []string, wanted bool, diagnostics hcl.Diagnostics) {
	if !h.Selects() {
		if wanted, diagnostics = h.when.holds(facts); !wanted {
			return nil, false, diagnostics
		}
	}
	diagnostics = gohcl.DecodeExpression(h.argv.Expression, h.argv.scope(facts), &tokens)
	return tokens, true, diagnostics
}

// Fingerprint changes when a write hook may write an unchanged event otherwise,
// or choose otherwise whether to. A new password changes nothing.
func (c *Config) Fingerprint(h *Hook, now time.Time) string {
	parts, _, _ := h.evaluate(Facts{})
	parts = append(parts, h.Tool.Plugin, h.Tool.settings.withoutSecrets())
	if credential := h.Tool.Credential; credential != nil {
		parts = append(parts, credential.Name, credential.basic.withoutSecrets())
	}
	conditions := []*expression{h.when}
	for _, rule := range c.Rules {
		if rule.Label != "" {
			parts, conditions = append(parts, rule.Label), append(conditions, rule.when)
		}
	}
	for _, when := range conditions {
		if when != nil {
			parts = append(parts, when.source)
		}
		if when.ages() {
			parts = append(parts, now.Format(time.DateOnly))
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

func (d *decoder) hook(tool *Tool, block onBlock) {
	name, err := ParseHook(block.Name)
	switch {
	case err != nil:
		d.fail(block.Range, "Unknown hook", err)
		return
	case block.Argv == nil:
		d.fail(block.Range, "Missing required argument", errors.New(`an on block needs "argv"`))
		return
	case name == sdk.HookDigest && block.At == nil:
		d.fail(block.Range, "Missing required argument", errors.New(`a digest needs "at", a time of day such as "07:00"`))
	case tool.On(name) != nil:
		d.fail(block.Range, "Duplicate hook", fmt.Errorf("the tool is on %q already; declare a second tool to call it twice", name))
	}
	hook := &Hook{Name: name, Tool: tool}
	read(d, block.Input, func(input string) error {
		if name != sdk.HookEvent {
			return errors.New("only the event hook has a choice of input")
		}
		hook.ShowEvent = input == "event"
		_, err := choice("argv", "event")(input)
		return err
	})
	read(d, block.At, func(text string) error {
		at, err := time.Parse("15:04", text)
		switch {
		case name != sdk.HookDigest:
			return errors.New("only the digest hook runs at a time of day")
		case err != nil:
			return fmt.Errorf(`%q is not a time of day such as "07:00" or "18:30"`, text)
		}
		hook.At = sdk.Clock{Hour: at.Hour(), Minute: at.Minute(), Zone: d.config.Zone.String()}
		return nil
	})
	whenFacts, argvFacts := variablesOf(name)
	var whenOK, argvOK bool
	hook.when, whenOK = d.condition(block.When, whenFacts...)
	hook.argv, argvOK = d.expression(block.Argv, argvFacts...)
	if whenOK && argvOK {
		d.checkArgv(hook)
	}
	tool.Hooks = append(tool.Hooks, hook)
}

// checkArgv refuses an argv that is no list of strings, or that is always the
// same and could never pass its tool's allowlist.
func (d *decoder) checkArgv(hook *Hook) {
	scope := hook.argv.trialScope()
	if hook.when == nil {
		scope = hook.argv.scope(Facts{}) // nothing guards argv from a null home
	}
	// An event hook's argv only gets a warning, as such files have always loaded.
	if !d.add(gohcl.DecodeExpression(hook.argv.Expression, scope, new([]string))) || hook.Name == sdk.HookEvent || hook.argv.varies() {
		return
	}
	tokens, wanted, diagnostics := hook.evaluate(Facts{})
	if hook.when.varies() {
		diagnostics = gohcl.DecodeExpression(hook.argv.Expression, scope, &tokens)
		wanted = len(hook.argv.Variables()) == 0
	}
	if !d.add(diagnostics) || !wanted {
		return
	}
	if _, err := hook.Tool.Allow.Vet(tokens); err != nil {
		d.fail(hook.argv.Range(), "The tool's allowlist refuses this argv", err)
	}
}

// On returns the tool's use of a hook, or nil.
func (t *Tool) On(name sdk.Hook) *Hook {
	if i := slices.IndexFunc(t.Hooks, func(h *Hook) bool { return h.Name == name }); i >= 0 {
		return t.Hooks[i]
	}
	return nil
}
