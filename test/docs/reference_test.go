package docs_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range manual(t) {
		for _, link := range captures(`\]\(([^):]+)\)`, page.prose()) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page.path
			if file != "" {
				target = filepath.Join(filepath.Dir(page.path), file)
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page.path, link)
			} else if anchor != "" && !slices.Contains(anchors(open(t, target)), anchor) {
				t.Errorf("%s links to %s, which is no heading there", page.path, link)
			}
		}
	}
}

// anchors spells a page's headings as GitHub does.
func anchors(p page) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range captures(`(?m)^#+ (.+)$`, p.prose()) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return names
}

func TestCitedTestsExist(t *testing.T) {
	const name = `((?:Test|Fuzz|Benchmark)[A-Z]\w*)`
	var declared []string
	for _, path := range goFiles(t) {
		if strings.HasSuffix(path, "_test.go") {
			declared = append(declared, captures(`(?m)^func `+name+`\(`, read(t, path))...)
		}
	}
	for _, page := range manual(t) {
		for _, cited := range captures(`\b`+name, page.text) {
			if !slices.Contains(declared, cited) {
				t.Errorf("%s cites %s, which does not exist", page.path, cited)
			}
		}
	}
}

func TestCitedMakeTargetsExist(t *testing.T) {
	targets := captures(`(?m)^(\w+):`, open(t, "Makefile").text)
	for _, page := range manual(t) {
		for _, cited := range captures("`make (\\w+)", page.text) {
			if !slices.Contains(targets, cited) {
				t.Errorf("%s cites make %s, which does not exist", page.path, cited)
			}
		}
	}
}

func TestEachDirectDependencyHasAReason(t *testing.T) {
	table := open(t, "docs/architecture.md").section(t, "Dependencies")
	listed, used := captures("(?m)^\\| `(\\S+)` \\| \\S", table.text), directModules(t)
	for _, module := range used {
		if !slices.Contains(listed, module) {
			t.Errorf("%s gives no reason for %s", table.path, module)
		}
	}
	for _, module := range listed {
		if !slices.Contains(used, module) {
			t.Errorf("%s lists %s, which nothing imports", table.path, module)
		}
	}
}

// directModules returns the modules that any file imports, whatever its build tags.
func directModules(t *testing.T) (modules []string) {
	t.Helper()
	var imports []string
	for _, path := range goFiles(t) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			imports = append(imports, strings.Trim(spec.Path.Value, `"`)+"/")
		}
	}
	ours, err := modfile.Parse("go.mod", []byte(open(t, "go.mod").text), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, required := range ours.Require {
		if slices.ContainsFunc(imports, func(path string) bool { return strings.HasPrefix(path, required.Mod.Path+"/") }) {
			modules = append(modules, required.Mod.Path)
		}
	}
	return modules
}

// goFiles passes over the folders that the go command does, and other modules.
func goFiles(t *testing.T) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		if name := entry.Name(); entry.IsDir() {
			if _, err := os.Stat(filepath.Join(path, "go.mod")); err == nil || name == "testdata" || name[0] == '.' || name[0] == '_' {
				return fs.SkipDir
			}
		} else if filepath.Ext(name) == ".go" {
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}
