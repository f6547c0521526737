package debian

import (
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"
)

const (
	defaultMirror         = "http://ftp.debian.org/debian"
	defaultSecurityMirror = "http://security.debian.org/debian-security"
)

// ChooseMirror returns the mirror that the user named, else the one in the apt
// sources of the machine whose files root holds, else Debian's own.
func ChooseMirror(named string, root fs.FS) (*url.URL, error) {
	return chooseMirror(named, root, "", defaultMirror)
}

// ChooseSecurityMirror is [ChooseMirror] for Debian's security archive.
func ChooseSecurityMirror(named string, root fs.FS) (*url.URL, error) {
	return chooseMirror(named, root, "-security", defaultSecurityMirror)
}

func chooseMirror(named string, root fs.FS, suffix, debians string) (*url.URL, error) {
	if named != "" {
		return parseMirror(named)
	}
	for _, source := range aptSources(root) {
		if !source.isDebian(suffix) {
			continue
		}
		if mirror, err := parseMirror(source.address(root)); err == nil {
			return mirror, nil
		}
	}
	return parseMirror(debians)
}

func parseMirror(address string) (*url.URL, error) {
	mirror, err := url.Parse(strings.TrimSpace(address))
	if err != nil || mirror.Host == "" || (mirror.Scheme != "http" && mirror.Scheme != "https") {
		return nil, fmt.Errorf("the mirror %q is not an http or https address, such as %s", address, defaultMirror)
	}
	return mirror, nil
}

// An aptSource is one enabled source of binary packages (sources.list(5)).
type aptSource struct {
	uri        string
	suites     []string
	components []string
	signedBy   string
}

// isDebian tells the archive of Debian's whose suites end in suffix from its
// other one, and from those of vendors, which borrow its suite names.
func (s aptSource) isDebian(suffix string) bool {
	hasSuite := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(s.suites, name+suffix) })
	}
	codenamed := hasSuite("bullseye", "bookworm", "trixie", "forky", "duke", "sid")
	switch {
	case !slices.Contains(s.components, "main"):
		return false
	case s.signedBy == "":
		return codenamed && (strings.HasSuffix(strings.TrimRight(s.uri, "/"), "/debian"+suffix) || strings.HasSuffix(s.uri, "/debian"+suffix+".list"))
	default:
		return strings.Contains(s.signedBy, "/debian-archive-") && (codenamed || hasSuite("oldstable", "stable", "testing", "unstable"))
	}
}

// address follows a mirror list, as Debian's cloud images have, to its first entry.
func (s aptSource) address(root fs.FS) string {
	list, ok := strings.CutPrefix(s.uri, "mirror+file:")
	if !ok {
		return s.uri
	}
	text, _ := fs.ReadFile(root, strings.TrimLeft(list, "/"))
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' {
			return words[0]
		}
	}
	return ""
}

// aptSources reads the sources in apt's order, passing over unreadable files.
func aptSources(root fs.FS) []aptSource {
	names, _ := fs.Glob(root, "etc/apt/sources.list.d/*")
	var sources []aptSource
	for _, name := range append([]string{"etc/apt/sources.list"}, names...) {
		text, _ := fs.ReadFile(root, name)
		switch {
		case strings.HasSuffix(name, ".list"):
			sources = append(sources, parseOneLineSources(string(text))...)
		case strings.HasSuffix(name, ".sources"):
			sources = append(sources, parseStanzaSources(string(text))...)
		}
	}
	return sources
}

// parseOneLineSources reads lines of the form: deb [options] URI suite component...
func parseOneLineSources(text string) []aptSource {
	var sources []aptSource
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		var source aptSource
		if before, rest, ok := strings.Cut(line, "["); ok && strings.TrimSpace(before) == "deb" {
			options, after, _ := strings.Cut(rest, "]")
			for option := range strings.FieldsSeq(options) {
				if keyring, ok := strings.CutPrefix(option, "signed-by="); ok {
					source.signedBy = keyring
				}
			}
			line = "deb " + after
		}
		if words := strings.Fields(line); len(words) >= 4 && words[0] == "deb" {
			source.uri, source.suites, source.components = words[1], words[2:3], words[3:]
			sources = append(sources, source)
		}
	}
	return sources
}

func parseStanzaSources(text string) []aptSource {
	var sources []aptSource
	for entry := range stanzas(text) {
		if !slices.Contains(strings.Fields(entry.field("Types")), "deb") || strings.EqualFold(entry.field("Enabled"), "no") {
			continue
		}
		source := aptSource{
			suites:     strings.Fields(entry.field("Suites")),
			components: strings.Fields(entry.field("Components")),
			signedBy:   entry.field("Signed-By"),
		}
		for source.uri = range strings.FieldsSeq(entry.field("URIs")) {
			sources = append(sources, source)
		}
	}
	return sources
}
