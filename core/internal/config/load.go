package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// FileName is the configuration file's usual name.
const FileName = "emaildrop.hcl"

const maxFileSize = 1 << 20

// UserPath is where the user's configuration is looked for.
func UserPath() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "emaildrop", FileName), err
}

// Find returns the file to use, or "" for the built-in default. It never looks
// in the working folder, where a mailed policy could lie.
func Find(flag string) string {
	if path := cmp.Or(flag, os.Getenv("EMAILDROP_CONFIG")); path != "" {
		return path
	}
	path, err := UserPath()
	if err != nil {
		return ""
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return path
}

// Load reads the file at path, or builtIn if path is empty. Its error is an [*Error].
func Load(path string, builtIn []byte) (*Config, error) {
	if path == "" {
		return Parse("", builtIn)
	}
	source, err := ReadFile(path)
	if err != nil {
		return nil, &Error{diagnostics: hcl.Diagnostics{{
			Severity: hcl.DiagError,
			Summary:  "Cannot read the configuration",
			Detail:   fmt.Sprintf("%v. `emaildrop init` writes a new one.", err),
		}}}
	}
	return Parse(path, source)
}

// ReadFile reads a file that a person keeps by hand, up to 1 MiB.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than 1 MiB", path)
	}
	return data, err
}

// Parse checks source as the content of the file at path.
func Parse(path string, source []byte) (*Config, error) {
	config, body, err := parseSyntax(path, source)
	if err != nil {
		return nil, err
	}
	d := &decoder{config: config, dir: filepath.Dir(path)}
	d.file(body)
	if err := config.Explain(clarify(d.diagnostics)); err != nil {
		return nil, err
	}
	return config, nil
}

// Format returns source in HCL's canonical layout.
func Format(path string, source []byte) ([]byte, error) {
	if _, _, err := parseSyntax(path, source); err != nil {
		return nil, err
	}
	return hclwrite.Format(normalize(source)), nil
}

func parseSyntax(path string, source []byte) (*Config, hcl.Body, error) {
	name := cmp.Or(path, "built-in "+FileName)
	file, diagnostics := hclsyntax.ParseConfig(normalize(source), name, hcl.InitialPos)
	config := &Config{Path: path, source: map[string]*hcl.File{name: file}}
	return config, file.Body, config.Explain(diagnostics)
}

// normalize undoes what editors and web pages do to a file: a BOM, UTF-16,
// other line ends, indentation by no-break spaces.
func normalize(source []byte) []byte {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), source); err == nil {
		source = decoded
	}
	source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	source = bytes.ReplaceAll(source, []byte("\r"), []byte("\n"))
	var clean []byte
	for line := range bytes.Lines(source) {
		rest := bytes.TrimLeft(line, " \t\u00a0")
		clean = append(clean, bytes.ReplaceAll(line[:len(line)-len(rest)], []byte("\u00a0"), []byte(" "))...)
		clean = append(clean, rest...)
	}
	return clean
}
