package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/emaildrop/emaildrop/sdk"
)

// settings stays an expression until the tool is called, so that a command
// needs only the secrets of the tools that it uses.
type settings struct {
	expression hcl.Expression
	scope      *hcl.EvalContext
	dir        string
	config     *Config
}

// Secrets are the values that env() and file() gave.
type Secrets []string

// minSecret keeps a value such as "1" from being blanked out of every message.
const minSecret = 4

// Redact takes the secrets out of text.
func (s Secrets) Redact(text string) string {
	// Longest first, as one secret may hold another.
	for _, secret := range slices.SortedFunc(slices.Values(s), func(a, b string) int { return len(b) - len(a) }) {
		if len(secret) >= minSecret {
			text = strings.ReplaceAll(text, secret, "(secret)")
		}
	}
	return text
}

// Settings evaluates the tool's settings. Its error is an [*Error].
func (t *Tool) Settings() (sdk.Settings, Secrets, error) {
	s := t.settings
	if s.expression == nil {
		return nil, nil, nil
	}
	var secrets Secrets
	value, diagnostics := s.evaluate(func(read secretReader, name string) (cty.Value, error) {
		secret, err := read(name)
		secrets = append(secrets, secret)
		return cty.StringVal(secret), err
	})
	if err := s.config.Explain(diagnostics); err != nil {
		return nil, nil, err
	}
	encoded, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	if err != nil {
		return nil, nil, s.config.Explain(hcl.Diagnostics{Mistake(s.expression.Range(), "Invalid settings", err)})
	}
	return encoded, secrets, nil
}

// withoutSecrets returns the settings as JSON, each secret's name standing for its value.
func (s settings) withoutSecrets() string {
	if s.expression == nil {
		return ""
	}
	value, diagnostics := s.evaluate(func(_ secretReader, name string) (cty.Value, error) { return cty.StringVal(name), nil })
	if diagnostics.HasErrors() {
		return ""
	}
	encoded, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON() // [Tool.Settings] tells of what cannot be encoded
	return string(encoded)
}

type secretReader func(name string) (string, error)

func (s settings) evaluate(resolve func(secretReader, string) (cty.Value, error)) (cty.Value, hcl.Diagnostics) {
	secret := func(read secretReader) function.Function {
		return function.New(&function.Spec{
			Params: []function.Parameter{{Name: "name", Type: cty.String}},
			Type:   function.StaticReturnType(cty.String),
			Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return resolve(read, args[0].AsString()) },
		})
	}
	scope := s.scope.NewChild()
	scope.Functions = map[string]function.Function{"env": secret(readEnv), "file": secret(s.readFile)}
	return s.expression.Value(scope)
}

func readEnv(name string) (string, error) {
	value, ok := os.LookupEnv(name)
	if !ok {
		return "", fmt.Errorf("$%s is not set", name)
	}
	return value, nil
}

func (s settings) readFile(path string) (string, error) {
	path, err := expand(s.dir, path)
	if err != nil {
		return "", err
	}
	data, err := ReadFile(path)
	return strings.TrimRight(strings.TrimPrefix(string(data), "\ufeff"), "\r\n"), err
}

func (d *decoder) settings(tool *Tool, attribute *hcl.Attribute) {
	if attribute == nil {
		return
	}
	tool.settings = settings{attribute.Expr, d.scope, d.dir, d.config}
	value, diagnostics := tool.settings.evaluate(func(secretReader, string) (cty.Value, error) {
		return cty.UnknownVal(cty.String), nil
	})
	if !d.add(diagnostics) {
		return
	}
	if !value.Type().IsObjectType() {
		d.fail(attribute.Expr.Range(), "Invalid settings", errors.New(`settings is an object, such as { units = "metric" }`))
		return
	}
	tool.SettingNames = slices.Sorted(maps.Keys(value.Type().AttributeTypes()))
}
