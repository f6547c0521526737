package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/emaildrop/emaildrop/chamber"
)

// packageName is from Debian's policy, section 5.6.1.
var packageName = regexp.MustCompile(`^[a-z0-9][a-z0-9+.-]+$`)

func checkPackages(names []string) (_ []string, err error) {
	for _, name := range names {
		if !packageName.MatchString(name) {
			err = errors.Join(err, fmt.Errorf(`%q is not the name of a Debian package, such as "jq" or "poppler-utils"`, name))
		}
	}
	return names, err
}

// files checks the paths in the chamber, and makes those on the host absolute.
func (d *decoder) files(files map[string]string) (_ map[string]string, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		source, sourceErr := d.path(files[name])
		files[name], err = source, errors.Join(err, chamber.CheckFilePath(name), sourceErr)
	}
	return files, err
}

// ToolFor returns the first tool that runs the plugin of that name, or nil.
func (c *Config) ToolFor(plugin string) *Tool {
	if i := slices.IndexFunc(c.Tools, func(tool *Tool) bool { return tool.Plugin == plugin }); i >= 0 {
		return c.Tools[i]
	}
	return nil
}

// PackageSets returns the packages of each tool that has some.
func (c *Config) PackageSets() (sets [][]string) {
	for _, tool := range c.Tools {
		known := slices.ContainsFunc(sets, func(set []string) bool { return slices.Equal(set, tool.Packages) })
		if len(tool.Packages) > 0 && !known {
			sets = append(sets, tool.Packages)
		}
	}
	return sets
}
