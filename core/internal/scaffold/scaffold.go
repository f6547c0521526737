// Package scaffold writes the module that `emaildrop plugins new` starts a
// plugin's author off with.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/sdk"
)

//go:embed templates
var templates embed.FS

// sdkDir holds the new module's copy of the sdk, which is published nowhere.
const sdkDir = "third_party/emaildrop"

// files maps slash-separated paths to contents.
type files map[string][]byte

// Write makes dir a module that builds the plugin called name, for one hook.
// dir must be empty or not exist. source holds emaildrop's go.mod, go.sum,
// LICENSE, broker and sdk.
func Write(dir, name string, hook sdk.Hook, source fs.FS) error {
	if err := catalog.CheckName(name); err != nil {
		return err
	}
	existing, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(existing) > 0 {
		return fmt.Errorf("%s is not empty: choose another folder, or move it away", dir)
	}
	module := make(files)
	if err := errors.Join(module.addTemplates(name, hook), module.addSDK(source), module.addModules(name, source)); err != nil {
		return fmt.Errorf("preparing the plugin: %w", err)
	}
	return module.write(dir)
}

func (f files) addTemplates(name string, hook sdk.Hook) error {
	parsed, err := template.ParseFS(templates, "templates/*.tmpl", "templates/"+string(hook)+"/*.tmpl")
	if err != nil {
		return err
	}
	for _, t := range parsed.Templates() {
		var text bytes.Buffer
		if err := t.Execute(&text, struct{ Name, Hook string }{name, string(hook)}); err != nil {
			return err
		}
		f[strings.TrimSuffix(t.Name(), ".tmpl")] = text.Bytes()
	}
	f[".gitignore"] = []byte("/emaildrop-plugin-" + name + "\n")
	return nil
}

func (f files) addSDK(source fs.FS) error {
	add := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), "_")):
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(name, "_test.go"):
			f[path.Join(sdkDir, name)], err = fs.ReadFile(source, name)
		}
		return err
	}
	return errors.Join(fs.WalkDir(source, "LICENSE", add), fs.WalkDir(source, "broker", add), fs.WalkDir(source, "sdk", add))
}

func (f files) write(dir string) error {
	for name, content := range f {
		name = filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(name, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
