package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/zclconf/go-cty/cty"

	"github.com/emaildrop/emaildrop/sdk"
)

type onBlock struct {
	Name  string         `hcl:"name,label"`
	Range hcl.Range      `hcl:",def_range"`
	When  *hcl.Attribute `hcl:"when"`
	Argv  *hcl.Attribute `hcl:"argv"`
	Input *hcl.Attribute `hcl:"input"`
}

// A Hook is an on block: when a tool is called, and with what.
type Hook struct {
	Name sdk.Hook
	Tool *Tool
	// ShowEvent is input = "event": the tool sees the event, not only its argv.
	ShowEvent bool

	when, argv *hcl.Attribute
	scope      *hcl.EvalContext
}

// Event is what the expressions of an event hook know as `event`.
type Event struct {
	Title, Location string
	// Date and Time are those of the next occurrence, on the user's clock.
	// Time is empty for an all-day event.
	Date, Time string
	DaysAway   int
	Outdoor    bool
}

func (e Event) value() cty.Value {
	return cty.ObjectVal(map[string]cty.Value{
		"title": cty.StringVal(e.Title), "location": cty.StringVal(e.Location),
		"date": cty.StringVal(e.Date), "time": cty.StringVal(e.Time), "all_day": cty.BoolVal(e.Time == ""),
		"days_away": cty.NumberIntVal(int64(e.DaysAway)), "outdoor": cty.BoolVal(e.Outdoor),
	})
}

// Argv returns the argv to call the tool with, or false if `when` says not to
// call it. Only an event hook looks at event.
func (h *Hook) Argv(event Event) (tokens []string, wanted bool, err error) {
	tokens, wanted, diagnostics := h.evaluate(h.scopeWith(event.value()))
	if diagnostics.HasErrors() {
		return nil, false, fmt.Errorf("tool %q: %w", h.Tool.Name, diagnostics)
	}
	return tokens, wanted, nil
}

func (h *Hook) scopeWith(event cty.Value) *hcl.EvalContext {
	variables := maps.Clone(h.scope.Variables)
	if h.Name == sdk.HookEvent {
		variables["event"] = event
	}
	return &hcl.EvalContext{Variables: variables}
}

// evaluate reads argv only after when, which may be what guards it from a null.
func (h *Hook) evaluate(scope *hcl.EvalContext) (tokens []string, wanted bool, diagnostics hcl.Diagnostics) {
	if h.when != nil {
		if diagnostics = gohcl.DecodeExpression(h.when.Expr, scope, &wanted); !wanted {
			return nil, false, diagnostics
		}
	}
	diagnostics = gohcl.DecodeExpression(h.argv.Expr, scope, &tokens)
	return tokens, true, diagnostics
}

func (d *decoder) hook(tool *Tool, block onBlock) {
	name, err := choice(sdk.HookPoll, sdk.HookMail, sdk.HookText, sdk.HookEvent, sdk.HookWrite)(block.Name)
	switch {
	case err != nil:
		d.fail(block.Range, "Unknown hook", err)
		return
	case block.Argv == nil:
		d.fail(block.Range, "Missing required argument", errors.New(`an on block needs "argv"`))
		return
	case slices.ContainsFunc(tool.Hooks, func(h *Hook) bool { return h.Name == name }):
		d.fail(block.Range, "Duplicate hook", fmt.Errorf("the tool is on %q already; declare a second tool to call it twice", name))
	}
	hook := &Hook{Name: name, Tool: tool, when: block.When, argv: block.Argv, scope: d.scope}
	read(d, block.Input, func(input string) error {
		if name != sdk.HookEvent {
			return errors.New("only the event hook has a choice of input")
		}
		hook.ShowEvent = input == "event"
		_, err := choice("argv", "event")(input)
		return err
	})
	if d.checkExpressions(hook) && name != sdk.HookEvent {
		d.checkFixedArgv(hook)
	}
	tool.Hooks = append(tool.Hooks, hook)
}

// checkExpressions finds at load what evaluation would pass over, such as a
// typo behind `home != null &&` while home is null.
func (d *decoder) checkExpressions(hook *Hook) (ok bool) {
	scope := hook.scopeWith(Event{}.value())
	scope.Variables["home"] = point{}.value()
	before := len(d.diagnostics)
	for _, attribute := range []*hcl.Attribute{hook.when, hook.argv} {
		if attribute == nil {
			continue
		}
		for _, traversal := range attribute.Expr.Variables() {
			d.checkTraversal(traversal, scope)
		}
	}
	if len(d.diagnostics) > before {
		return false
	}
	if hook.when != nil {
		d.add(gohcl.DecodeExpression(hook.when.Expr, scope, new(bool)))
	} else {
		scope = hook.scopeWith(Event{}.value()) // nothing guards argv from a null home
	}
	d.add(gohcl.DecodeExpression(hook.argv.Expr, scope, new([]string)))
	return len(d.diagnostics) == before
}

func (d *decoder) checkTraversal(traversal hcl.Traversal, scope *hcl.EvalContext) {
	_, diagnostics := traversal.TraverseAbs(scope)
	if root := scope.Variables[traversal.RootName()]; diagnostics.HasErrors() && root.Type().IsObjectType() {
		diagnostics[0].Detail += fmt.Sprintf(" It has %q.", slices.Sorted(maps.Keys(root.Type().AttributeTypes())))
	}
	d.add(diagnostics)
}

// checkFixedArgv refuses a hook that could never pass its tool's allowlist.
func (d *decoder) checkFixedArgv(hook *Hook) {
	tokens, wanted, diagnostics := hook.evaluate(d.scope)
	if !d.add(diagnostics) || !wanted {
		return
	}
	if _, err := hook.Tool.Allow.Vet(tokens); err != nil {
		d.fail(hook.argv.Expr.Range(), "The tool's allowlist refuses this argv", err)
	}
}
