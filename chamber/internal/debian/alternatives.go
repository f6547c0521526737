package debian

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"
)

// An Alternative is a link, such as /usr/bin/awk, that a package offers to be the target of.
type Alternative struct {
	Link, Target string
	// Priority is highest for the offer that Debian would take.
	Priority int
}

// Alternatives reads, without running it, the offers that a package's script
// makes to update-alternatives(1). It misses those that the script computes.
func Alternatives(ctx context.Context, deb []byte) ([]Alternative, error) {
	scripts := map[string][]byte{}
	err := walk(ctx, deb, "control.tar", collect(scripts, "postinst"))
	return parseAlternatives(string(scripts["/postinst"])), err
}

// parseAlternatives reads "--install LINK NAME TARGET PRIORITY", and each "--slave LINK NAME TARGET" after it.
func parseAlternatives(script string) (offers []Alternative) {
	isPath := func(word string) bool { return path.IsAbs(word) && !strings.ContainsAny(word, "$`*") }
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", `"`, "", "'", "").Replace(script)) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		install := slices.Index(words, "--install")
		if install < 0 || install+4 >= len(words) || !slices.Contains(words[:install], "update-alternatives") {
			continue
		}
		priority, _ := strconv.Atoi(words[install+4])
		for i := install; i+3 < len(words); i++ {
			if (i == install || words[i] == "--slave") && isPath(words[i+1]) && isPath(words[i+3]) {
				offers = append(offers, Alternative{Link: words[i+1], Target: words[i+3], Priority: priority})
			}
		}
	}
	return offers
}
