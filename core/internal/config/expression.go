package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// An expression is an attribute that is evaluated anew for each mail, event or notice.
type expression struct {
	hcl.Expression
	// user has zone, home and units, and facts names the variables that [Facts] add.
	user  *hcl.EvalContext
	facts []string
	// source is the expression as it was written.
	source string
}

// expression returns nil for an attribute that was not given, and false after a mistake.
func (d *decoder) expression(attribute *hcl.Attribute, facts ...string) (_ *expression, ok bool) {
	if attribute == nil {
		return nil, true
	}
	at := attribute.Expr.Range()
	e := &expression{attribute.Expr, d.scope, facts, string(at.SliceBytes(d.config.source[at.Filename].Bytes))}
	// Evaluation would pass over a typo behind `home != null &&` while home is null.
	before, scope := len(d.diagnostics), e.trialScope()
	for _, traversal := range e.Variables() {
		d.checkTraversal(traversal, scope)
	}
	d.checkCalls(e, scope)
	return e, len(d.diagnostics) == before
}

// condition is [decoder.expression] for a `when`.
func (d *decoder) condition(attribute *hcl.Attribute, facts ...string) (*expression, bool) {
	e, ok := d.expression(attribute, facts...)
	if e != nil && ok {
		ok = d.add(gohcl.DecodeExpression(e.Expression, e.trialScope(), new(bool)))
	}
	return e, ok
}

func (e *expression) scope(facts Facts) *hcl.EvalContext {
	variables := maps.Clone(e.user.Variables)
	for _, name := range e.facts {
		variables[name] = facts.value(name)
	}
	return &hcl.EvalContext{Variables: variables, Functions: textFunctions}
}

// trialScope has a value for everything.
func (e *expression) trialScope() *hcl.EvalContext {
	scope := e.scope(Facts{})
	scope.Variables["home"] = point{}.value()
	return scope
}

// holds is true for an expression that was not given.
func (e *expression) holds(facts Facts) (holds bool, _ hcl.Diagnostics) {
	if e == nil {
		return true, nil
	}
	diagnostics := gohcl.DecodeExpression(e.Expression, e.scope(facts), &holds)
	return holds, diagnostics
}

// varies reports whether the expression asks about any of the facts.
func (e *expression) varies() bool {
	return e != nil && slices.ContainsFunc(e.Variables(), func(t hcl.Traversal) bool { return slices.Contains(e.facts, t.RootName()) })
}

// ages reports whether the expression may come out otherwise tomorrow, for the same event.
func (e *expression) ages() bool {
	return e != nil && slices.ContainsFunc(e.Variables(), func(t hcl.Traversal) bool {
		attribute, _ := t[len(t)-1].(hcl.TraverseAttr)
		return attribute.Name == "days_away" || attribute.Name == "date"
	})
}

func (d *decoder) checkTraversal(traversal hcl.Traversal, scope *hcl.EvalContext) {
	_, diagnostics := traversal.TraverseAbs(scope)
	if root := scope.Variables[traversal.RootName()]; diagnostics.HasErrors() && root.Type().IsObjectType() {
		diagnostics[0].Detail += fmt.Sprintf(" It has %q.", slices.Sorted(maps.Keys(root.Type().AttributeTypes())))
	}
	d.add(diagnostics)
}

// checkCalls finds an unknown function or a bad pattern, also in a branch that is not taken.
func (d *decoder) checkCalls(e *expression, scope *hcl.EvalContext) {
	d.add(hclsyntax.VisitAll(e.Expression.(hclsyntax.Expression), func(node hclsyntax.Node) hcl.Diagnostics {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		if !isCall {
			return nil
		}
		if _, known := textFunctions[call.Name]; !known {
			_, diagnostics := call.Value(scope)
			return diagnostics
		}
		var pattern string
		if call.Name != "matches" || len(call.Args) != 2 || gohcl.DecodeExpression(call.Args[1], nil, &pattern).HasErrors() {
			return nil
		}
		if _, err := regexp.Compile(pattern); err != nil {
			return hcl.Diagnostics{Mistake(call.Args[1].Range(), "Invalid pattern", err)}
		}
		return nil
	}))
}

var textFunctions = map[string]function.Function{
	"matches":    textTest(func(text, pattern string) (bool, error) { return regexp.MatchString(pattern, text) }),
	"startswith": textTest(func(text, start string) (bool, error) { return strings.HasPrefix(text, start), nil }),
	"endswith":   textTest(func(text, end string) (bool, error) { return strings.HasSuffix(text, end), nil }),
	"contains": function.New(&function.Spec{
		Params: []function.Parameter{{Name: "whole", Type: cty.DynamicPseudoType}, {Name: "part", Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if args[0].Type() != cty.String {
				return stdlib.Contains(args[0], args[1])
			}
			return cty.BoolVal(strings.Contains(args[0].AsString(), args[1].AsString())), nil
		},
	}),
	"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "trimspace": stdlib.TrimSpaceFunc, "replace": stdlib.ReplaceFunc,
}

func textTest(test func(text, other string) (bool, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "text", Type: cty.String}, {Name: "other", Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			passed, err := test(args[0].AsString(), args[1].AsString())
			return cty.BoolVal(passed), err
		},
	})
}
