package debian

import (
	"cmp"
	"fmt"
	"slices"

	"pault.ag/go/debian/dependency"
)

// servesScripts reports whether packages depend on name only for the scripts
// that install them, which are never run.
func servesScripts(name string) bool {
	return slices.Contains([]string{"adduser", "debconf", "debconf-2.0", "dpkg", "init-system-helpers", "ucf"}, name)
}

// Closure returns the named packages, and after them all that they depend on.
// It leaves out what they only recommend, and Debian's essential packages
// where no dependency names them.
func (x *Index) Closure(names []string) ([]Package, error) {
	var chosen []Package
	taken := map[string]bool{}
	take := func(name string) error {
		if taken[name] {
			return nil
		}
		found, err := x.Package(name)
		taken[name], chosen = true, append(chosen, found)
		return err
	}
	for _, name := range names {
		if err := take(name); err != nil {
			return nil, err
		}
	}
	for i := 0; i < len(chosen); i++ { //nolint:intrange // chosen grows meanwhile.
		for _, need := range chosen[i].Depends {
			if slices.ContainsFunc(need.Possibilities, func(p dependency.Possibility) bool { return servesScripts(p.Name) }) {
				continue
			}
			candidates := x.candidates(need)
			if len(candidates) == 0 {
				return nil, fmt.Errorf("%s needs %s, which the archive does not have", chosen[i].Name, need)
			}
			if slices.ContainsFunc(candidates, func(name string) bool { return taken[name] }) {
				continue
			}
			if err := take(candidates[0]); err != nil {
				return nil, err
			}
		}
	}
	return chosen, nil
}

// candidates returns the packages that would meet need, the best first.
func (x *Index) candidates(need dependency.Relation) (names []string) {
	for _, choice := range need.Possibilities {
		if entry, ok := x.byName[choice.Name]; ok && (choice.Version == nil || choice.Version.SatisfiedBy(entry.version())) {
			names = append(names, choice.Name)
		}
		names = append(names, x.providersOf(choice.Name)...)
	}
	return names
}

// providersOf returns the packages that stand in for name, those that Debian ranks highest first.
func (x *Index) providersOf(name string) []string {
	if x.providers == nil {
		x.providers = map[string][]string{}
		for provider, entry := range x.byName {
			provided, _ := entry.relations("Provides")
			for _, relation := range provided {
				for _, virtual := range relation.Possibilities {
					x.providers[virtual.Name] = append(x.providers[virtual.Name], provider)
				}
			}
		}
	}
	rank := func(name string) int {
		return slices.Index([]string{"standard", "important", "required"}, x.byName[name].field("Priority"))
	}
	return slices.SortedFunc(slices.Values(x.providers[name]), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a, b))
	})
}
