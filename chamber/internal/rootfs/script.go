package rootfs

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/chamber/internal/image"
)

// Interpreter returns the program that the "#!" line of the file at name asks for, or "" if it is no script.
func Interpreter(name string) string {
	file, err := openRegular(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	const maxLine = 256 // as much as Linux reads
	head, _ := io.ReadAll(io.LimitReader(file, maxLine))
	return parseInterpreter(string(head))
}

// parseInterpreter keeps a carriage return, as Linux does.
func parseInterpreter(head string) string {
	line, _, _ := strings.Cut(head, "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	if !isScript || len(words) == 0 {
		return ""
	}
	if path.Base(words[0]) == "env" {
		if i := slices.IndexFunc(words[1:], func(word string) bool { return word[0] != '-' && !strings.Contains(word, "=") }); i >= 0 {
			return words[1+i]
		}
	}
	return words[0]
}

// lacks reports whether the root whose own files are in dir surely has no such program.
func (r Recipe) lacks(dir, program string) bool {
	place, _ := image.Locate(program)
	if !strings.Contains(program, "/") {
		place = path.Join(image.BinDir, program)
	}
	if _, err := os.Lstat(filepath.Join(dir, place)); err == nil {
		return false
	}
	// Of a layer's files, only its commands are known without reading it.
	return r.layer == nil || path.Dir(place) == image.BinDir && !slices.Contains(r.layer.Commands, path.Base(place))
}
