package api_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/emaildrop/emaildrop/"

func TestGoAPIOnlyGrows(t *testing.T) {
	config := &packages.Config{
		Mode: packages.NeedName | packages.NeedTypes,
		Dir:  "../..",
		Env:  append(os.Environ(), "GOOS=linux", "CGO_ENABLED=0"),
	}
	promised, err := packages.Load(config, "./broker", "./chamber", "./core", "./guest/wire", "./sdk", "./sdk/protocol", "./sdk/sdktest")
	if err != nil || packages.PrintErrors(promised) > 0 {
		t.Fatal("the packages do not load:", err)
	}
	var facts []string
	for _, pkg := range promised {
		facts = append(facts, goFacts(pkg.Types)...)
	}
	hold(t, "go.txt", facts)
}

func TestGoBreaksAreCaught(t *testing.T) {
	for _, change := range []struct {
		before, after string
		breaks        bool
	}{
		{"func F() {}", "func f() {}", true},
		{"func F(int) {}", "func F(int, ...string) {}", true},
		{"func F([]int) {}", "func F(...int) {}", true},
		{"func F() (n int) { return }", "func F() (n int64) { return }", true},
		{"func F[T any](T) {}", "func F[T comparable](T) {}", true},
		{"const C = 1", "const C = 2", true},
		{"var V error", "var V string", true},
		{"type T string", "type T int", true},
		{"type T = string", "type T string", true},
		{"type T struct{ A, B int }", "type T struct{ A int }", true},
		{"type T struct{ A int }", "type T struct{ A uint }", true},
		{"type e struct{ A int }; type T struct{ e }", "type e struct{}; type T struct{ e }", true},
		{"type T int; func (T) M() {}", "type T int", true},
		{"type T int; func (T) M() {}", "type T int; func (*T) M() {}", true},
		{"type I interface{ M() }", "type I interface{ M(); N() }", true},
		{"type I interface{ M() }", "type I interface{ M(); n() }", true},

		{"func F(a int) {}", "func F(b int) {}; func G() {}", false},
		{"type T func(a int)", "type T func(b int)", false},
		{"type T struct{ A, b int }", "type T struct{ A, C int }; func (T) M() {}", false},
		{"type T int; func (*T) M() {}", "type T int; func (T) M() {}", false},
		{"type I interface{ M(); n() }", "type I interface{ M(); N(); n() }", false},
	} {
		broken := missing(goFacts(compile(t, change.before)), goFacts(compile(t, change.after)))
		if len(broken) > 0 != change.breaks {
			t.Errorf("from %q to %q: broken are %q", change.before, change.after, broken)
		}
	}
}

func compile(t *testing.T, source string) *types.Package {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", "package p; "+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

// A surface gathers what an importer of one package can rely on, a line for each.
type surface struct {
	pkg   *types.Package
	facts []string
}

func goFacts(pkg *types.Package) []string {
	s := surface{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			s.add("const %s %s = %s", name, s.spell(object.Type()), object.Val().ExactString())
		case *types.Var:
			s.add("var %s %s", name, s.spell(object.Type()))
		case *types.Func:
			s.add("func %s%s", name, s.signature(object.Signature()))
		case *types.TypeName:
			s.addType(object)
		}
	}
	return s.facts
}

func (s *surface) add(format string, args ...any) {
	s.facts = append(s.facts, strings.TrimPrefix(s.pkg.Path(), module)+": "+fmt.Sprintf(format, args...))
}

func (s *surface) addType(object *types.TypeName) {
	name, typ := object.Name(), object.Type()
	switch underlying := typ.Underlying().(type) {
	case *types.Struct:
		s.add("type %s struct", s.spell(typ))
		s.addFields(name, underlying)
	case *types.Interface:
		var methods []string
		for method := range underlying.Methods() {
			methods = append(methods, method.Name())
		}
		// Others may implement it, so one more method would break them.
		if !slices.ContainsFunc(methods, func(method string) bool { return !token.IsExported(method) }) {
			s.add("type %s interface { %s }", s.spell(typ), strings.Join(methods, ", "))
		}
	default:
		s.add("type %s %s", s.spell(typ), s.spell(underlying))
	}
	if object.IsAlias() {
		s.add("type %s = %s", name, s.spell(types.Unalias(typ)))
	}
	for _, receiver := range []types.Type{typ, types.NewPointer(typ)} {
		for selection := range types.NewMethodSet(receiver).Methods() {
			if method := selection.Obj().(*types.Func); method.Exported() {
				s.add("method (%s) %s%s", s.spell(receiver), method.Name(), s.signature(method.Signature()))
			}
		}
	}
}

func (s *surface) addFields(owner string, fields *types.Struct) {
	for field := range fields.Fields() {
		if field.Exported() {
			s.add("field %s.%s %s", owner, field.Name(), s.spell(field.Type()))
		}
		if promoted, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			s.addFields(owner, promoted)
		}
	}
}

func (s *surface) spell(typ types.Type) string {
	if signature, ok := typ.(*types.Signature); ok {
		return "func" + s.signature(signature)
	}
	return types.TypeString(typ, func(other *types.Package) string {
		if other == s.pkg {
			return ""
		}
		return strings.TrimPrefix(other.Path(), module)
	})
}

// signature leaves out the names of parameters, which are free to change.
func (s *surface) signature(signature *types.Signature) string {
	var text string
	for parameter := range signature.TypeParams().TypeParams() {
		text += fmt.Sprintf("[%s %s]", parameter, s.spell(parameter.Constraint()))
	}
	text += s.tuple(signature.Params(), signature.Variadic())
	if signature.Results().Len() > 0 {
		text += " " + s.tuple(signature.Results(), false)
	}
	return text
}

func (s *surface) tuple(tuple *types.Tuple, variadic bool) string {
	var spelt []string
	for variable := range tuple.Variables() {
		spelt = append(spelt, s.spell(variable.Type()))
	}
	if last := len(spelt) - 1; variadic {
		spelt[last] = "..." + strings.TrimPrefix(spelt[last], "[]")
	}
	return "(" + strings.Join(spelt, ", ") + ")"
}
