package wizard

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"github.com/google/renameio/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/emaildrop/emaildrop/core/internal/config"
)

//go:embed blocks.hcl.tmpl
var blocks string

// A Login is a tool that the answers add, and that takes the argv "check".
type Login struct {
	// PasswordFile is empty if there is no secret to keep.
	Tool, PasswordFile string
	// OAuth says that the user has yet to log in, to the credential of the tool's name.
	OAuth    bool
	password string
}

// Logins returns those of the configuration at path.
func (a Answers) Logins(path string) (logins []Login) {
	add := func(tool string, account *Account) {
		if account == nil {
			return
		}
		login := Login{Tool: tool, OAuth: account.OAuth != nil, password: account.Password}
		if account.Password != "" {
			login.PasswordFile = passwordFile(path, tool)
		}
		logins = append(logins, login)
	}
	add("imap", a.Mailbox)
	add("caldav", a.Calendar)
	if a.Model != nil {
		logins = append(logins, Login{Tool: "model"})
	}
	return logins
}

// passwordFile is named after the configuration, so that two can share a folder.
func passwordFile(path, tool string) string {
	return strings.TrimSuffix(path, ".hcl") + "-" + tool + ".password"
}

// Write writes builtIn with the answers to path, and the passwords beside it.
// It writes nothing if the result would not load or, without force, if one of
// the files exists.
func (a Answers) Write(path string, builtIn []byte, force bool) error {
	source, err := a.render(path, builtIn)
	if err != nil {
		return err
	}
	if _, err := config.Parse(path, source); err != nil {
		return err
	}
	paths, contents := []string{}, [][]byte{}
	for _, login := range a.Logins(path) {
		if login.PasswordFile != "" {
			paths, contents = append(paths, login.PasswordFile), append(contents, []byte(login.password+"\n"))
		}
	}
	paths, contents = append(paths, path), append(contents, source)
	for _, path := range paths {
		if err := CheckFree(path, force); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	for n, path := range paths {
		if err := writePrivate(path, contents[n]); err != nil {
			return err
		}
	}
	return nil
}

// writePrivate, unlike [renameio.WriteFile], does not keep the mode of the file
// that it replaces, which others may be able to read.
func writePrivate(path string, content []byte) error {
	file, err := renameio.NewPendingFile(path, renameio.WithStaticPermissions(0o600))
	if err != nil {
		return err
	}
	if _, err = file.Write(content); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	return errors.Join(err, file.Cleanup())
}

// CheckFree returns an error if [Answers.Write] would not write to path.
func CheckFree(path string, force bool) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file; name one, such as %s", path, filepath.Join(path, config.FileName))
	}
	if _, err := os.Lstat(path); err == nil && !force {
		return fmt.Errorf("%s exists; edit it, or pass --force to replace it", path)
	}
	return nil
}

func (a Answers) render(path string, builtIn []byte) ([]byte, error) {
	source := set(builtIn, "zone", quote(a.Zone))
	if a.Home != nil {
		source = set(source, "home", fmt.Sprintf("{ lat = %v, lon = %v }", a.Home.Lat, a.Home.Lon))
	}
	if a.WaitingEntry {
		source = set(source, "waiting_entry", "true")
	}
	if a.Reminder != "" {
		source = bytes.Replace(source, []byte(`# settings = { reminder = "30m" }`), []byte("settings = { reminder = "+quote(a.Reminder)+" }"), 1)
	}
	added, err := template.New("blocks").Funcs(template.FuncMap{
		"quote":        quote,
		"list":         list,
		"passwordFile": func(tool string) string { return "./" + filepath.Base(passwordFile(path, tool)) },
	}).Parse(blocks)
	if err != nil {
		return nil, err
	}
	file := bytes.NewBuffer(source)
	if err := added.Execute(file, a); err != nil {
		return nil, err
	}
	return config.Format(path, file.Bytes())
}

// set takes the line that shows an attribute as a comment, and puts the real
// one below the comments that it stood among.
func set(source []byte, name, value string) []byte {
	line := fmt.Sprintf("%s = %s\n", name, value)
	example := regexp.MustCompile(`(?m)^# ` + name + ` +=.*\n((?:.+\n)*)`).FindSubmatchIndex(source)
	if example == nil {
		return append([]byte(line), source...)
	}
	return bytes.Join([][]byte{source[:example[0]], source[example[2]:example[3]], []byte(line), source[example[1]:]}, nil)
}

func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

func list(texts []string) string {
	quoted := make([]string, len(texts))
	for n, text := range texts {
		quoted[n] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
