package vz

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A listed is a package as `go list` describes it.
type listed struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// No compiler outside macOS takes framework.go, so it is checked here against
// the source of the real bindings.
func TestFrameworkCodeTypeChecks(t *testing.T) {
	packages := listForMac(t)
	files := token.NewFileSet()
	checked := map[string]*types.Package{}
	check := func(p listed, bodies bool, edit *strings.Replacer) (mistakes []error) {
		config := types.Config{
			FakeImportC:      true,
			IgnoreFuncBodies: !bodies,
			Error:            func(err error) { mistakes = append(mistakes, err) },
			Importer: importerFunc(func(path string) (*types.Package, error) {
				if vendored, ok := p.ImportMap[path]; ok {
					path = vendored
				}
				return checked[path], nil
			}),
		}
		checked[p.ImportPath], _ = config.Check(p.ImportPath, files, parse(t, files, p, edit), nil)
		checked["unsafe"] = types.Unsafe
		return mistakes
	}

	ours := packages[len(packages)-1]
	if !slices.Contains(ours.GoFiles, "framework.go") {
		t.Fatalf("a Mac would build only %v", ours.GoFiles)
	}
	for _, p := range packages[:len(packages)-1] {
		check(p, false, strings.NewReplacer())
	}
	for _, mistake := range check(ours, true, strings.NewReplacer()) {
		t.Error(mistake)
	}
	for right, wrong := range map[string]string{
		"m.vm.Start()":          "m.vm.Begin()",
		"Listen(wire.Port)":     `Listen("port")`,
		"(loader, 1, h.memory)": "(loader, h.memory)",
	} {
		if len(check(ours, true, strings.NewReplacer(right, wrong))) == 0 {
			t.Errorf("the check misses %s", wrong)
		}
	}
}

// listForMac returns this package last, after all that it depends on.
func listForMac(t *testing.T) (packages []listed) {
	t.Helper()
	cmd := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap", ".")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=1"), os.Stderr
	listing, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

func parse(t *testing.T, files *token.FileSet, p listed, edit *strings.Replacer) (trees []*ast.File) {
	t.Helper()
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		source, err := os.ReadFile(filepath.Join(p.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		tree, err := parser.ParseFile(files, name, edit.Replace(string(source)), parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		trees = append(trees, tree)
	}
	return trees
}
