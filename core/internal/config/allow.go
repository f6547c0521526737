package config

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/emaildrop/emaildrop/core/internal/argv"
)

type allowBlock struct {
	Range   hcl.Range      `hcl:",def_range"`
	Argv    *hcl.Attribute `hcl:"argv"`
	Accepts *hcl.Attribute `hcl:"accepts"`
	Refuses *hcl.Attribute `hcl:"refuses"`
}

// slotType is opaque to HCL, so a slot cannot become part of a string.
var slotType = cty.Capsule("slot", reflect.TypeFor[argv.Slot]())

func (d *decoder) allow(tool *Tool, block allowBlock) {
	if block.Argv == nil {
		d.fail(block.Range, "Missing required argument", errors.New(`an allow block needs "argv"`))
		return
	}
	tokens, diagnostics := hcl.ExprList(block.Argv.Expr)
	if !d.add(diagnostics) {
		return
	}
	scope := d.scope.NewChild()
	scope.Functions = slotFunctions()
	var form argv.Form
	for _, token := range tokens {
		value, diagnostics := token.Value(scope)
		if !d.add(diagnostics) {
			continue
		}
		if value.Type() == slotType && !value.IsNull() {
			form = append(form, *value.EncapsulatedValue().(*argv.Slot))
		} else if word, err := convert.Convert(value, cty.String); err == nil && !word.IsNull() {
			form = append(form, argv.Literal(word.AsString()))
		} else {
			d.fail(token.Range(), "Invalid argv", errors.New("each element is a string or a slot, such as date() or text(80)"))
		}
	}
	if len(form) == len(tokens) {
		tool.Allow = append(tool.Allow, form)
	}
}

// examples holds a block's examples against the tool's whole allowlist.
func (d *decoder) examples(tool *Tool, block allowBlock) {
	read(d, block.Accepts, func(examples [][]string) error {
		for _, example := range examples {
			if _, err := tool.Allow.Vet(example); err != nil {
				return fmt.Errorf("%q is refused: %w", example, err)
			}
		}
		return nil
	})
	read(d, block.Refuses, func(examples [][]string) error {
		for _, example := range examples {
			if _, err := tool.Allow.Vet(example); err == nil {
				return fmt.Errorf("%q is accepted, so the allowlist is wider than you meant", example)
			}
		}
		return nil
	})
}

func slotFunctions() map[string]function.Function {
	type parameters = []function.Parameter
	return map[string]function.Function{
		"one_of": slotFunction(function.Spec{VarParam: &function.Parameter{Name: "words", Type: cty.String}},
			func(args []cty.Value) (argv.Slot, error) {
				words := make([]string, len(args))
				for i, arg := range args {
					words[i] = arg.AsString()
				}
				return argv.OneOf(words...)
			}),
		"number": slotFunction(function.Spec{Params: parameters{{Name: "min", Type: cty.Number}, {Name: "max", Type: cty.Number}}},
			func(args []cty.Value) (argv.Slot, error) {
				low, _ := args[0].AsBigFloat().Float64()
				high, _ := args[1].AsBigFloat().Float64()
				return argv.Number(low, high)
			}),
		"date": slotFunction(function.Spec{},
			func([]cty.Value) (argv.Slot, error) { return argv.Date(), nil }),
		"pattern": slotFunction(function.Spec{Params: parameters{{Name: "re", Type: cty.String}}},
			func(args []cty.Value) (argv.Slot, error) { return argv.Pattern(args[0].AsString()) }),
		"text": slotFunction(function.Spec{Params: parameters{{Name: "max_length", Type: cty.Number}}},
			func(args []cty.Value) (argv.Slot, error) {
				var length int
				if err := gocty.FromCtyValue(args[0], &length); err != nil {
					return argv.Slot{}, err
				}
				return argv.Text(length)
			}),
	}
}

func slotFunction(spec function.Spec, build func([]cty.Value) (argv.Slot, error)) function.Function {
	spec.Type = function.StaticReturnType(slotType)
	spec.Impl = func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		slot, err := build(args)
		return cty.CapsuleVal(slotType, &slot), err
	}
	return function.New(&spec)
}
