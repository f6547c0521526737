package config

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	defaultTimeout = time.Minute
	// A poll tool waits for mail for as long as it may.
	defaultPollTimeout = 5 * time.Minute
	minMemory          = 32 << 20
)

type toolBlock struct {
	Name  string    `hcl:"name,label"`
	Range hcl.Range `hcl:",def_range"`

	Plugin   *hcl.Attribute `hcl:"plugin"`
	Egress   *hcl.Attribute `hcl:"egress"`
	Pin      *hcl.Attribute `hcl:"pin"`
	Timeout  *hcl.Attribute `hcl:"timeout"`
	Memory   *hcl.Attribute `hcl:"memory"`
	CAFile   *hcl.Attribute `hcl:"ca_file"`
	Programs *hcl.Attribute `hcl:"programs"`
	Packages *hcl.Attribute `hcl:"packages"`
	Files    *hcl.Attribute `hcl:"files"`
	MayCall  *hcl.Attribute `hcl:"may_call"`
	Settings *hcl.Attribute `hcl:"settings"`
	State    *hcl.Attribute `hcl:"state"`

	Credential *hcl.Attribute `hcl:"credential"`

	Allow []allowBlock `hcl:"allow,block"`
	On    []onBlock    `hcl:"on,block"`
}

func (d *decoder) tools(blocks []toolBlock) {
	for _, block := range blocks {
		if earlier, err := d.config.Tool(block.Name); err == nil {
			d.fail(block.Range, "Duplicate tool", fmt.Errorf("line %d declares %q already", earlier.Range.Start.Line, block.Name))
		}
		d.config.Tools = append(d.config.Tools, d.tool(block))
	}
	// Only now, as a tool may call one that is declared below it.
	for i, block := range blocks {
		parse(d, block.MayCall, &d.config.Tools[i].MayCall, func(names []string) ([]string, error) {
			for _, name := range names {
				if _, err := d.config.Tool(name); err != nil {
					return nil, err
				}
			}
			return names, nil
		})
	}
	for i, block := range blocks {
		read(d, block.State, func(state bool) error {
			tool := d.config.Tools[i]
			if tool.State = state; !state {
				return nil
			}
			return d.config.checkState(tool)
		})
	}
}

// checkState refuses state wherever it would let one mail reach into the reading of the next.
func (c *Config) checkState(tool *Tool) error {
	const why = "one mail could then change how the next is read, or learn of it"
	for _, hook := range slices.Concat(c.On(sdk.HookMail), c.On(sdk.HookPart), c.On(sdk.HookText)) {
		if hook.Tool == tool {
			return fmt.Errorf("a tool on the %s hook cannot keep state: %s", hook.Name, why)
		}
		if slices.Contains(hook.Tool.MayCall, tool.Name) {
			return fmt.Errorf("%q, on the %s hook, may call this tool, which so cannot keep state: %s", hook.Tool.Name, hook.Name, why)
		}
	}
	return nil
}

func (d *decoder) tool(block toolBlock) *Tool {
	tool := &Tool{Name: block.Name, Range: block.Range, Timeout: defaultTimeout}
	if err := catalog.CheckName(block.Name); err != nil {
		d.fail(block.Range, "Invalid tool name", err)
	}
	if block.Plugin == nil {
		d.fail(block.Range, "Missing required argument", errors.New(`a tool needs "plugin", the name of the plugin that it runs`))
	}
	parse(d, block.Plugin, &tool.Plugin, func(name string) (string, error) { return name, catalog.CheckName(name) })

	if slices.ContainsFunc(block.On, func(on onBlock) bool { return sdk.Hook(on.Name) == sdk.HookPoll }) {
		tool.Timeout = defaultPollTimeout
	}
	parse(d, block.Timeout, &tool.Timeout, ParseDuration)
	parse(d, block.Memory, &tool.Memory, parseMemory)
	parse(d, block.CAFile, &tool.CARoots, d.certificates)
	read(d, block.Programs, func(paths []string) error {
		for _, path := range paths {
			path, err := d.path(path)
			if err != nil {
				return err
			}
			tool.Programs = append(tool.Programs, path)
		}
		return nil
	})
	parse(d, block.Packages, &tool.Packages, checkPackages)
	parse(d, block.Files, &tool.Files, d.files)
	d.egress(tool, block)
	parse(d, block.Credential, &tool.Credential, d.config.Credential)
	d.settings(tool, block.Settings)

	for _, allow := range block.Allow {
		d.allow(tool, allow)
	}
	for _, allow := range block.Allow {
		d.examples(tool, allow)
	}
	for _, on := range block.On {
		d.hook(tool, on)
	}
	return tool
}

func (d *decoder) egress(tool *Tool, block toolBlock) {
	read(d, block.Egress, func(patterns []string) (err error) {
		tool.EgressList = patterns
		for _, pattern := range patterns {
			err = errors.Join(err, tool.Egress.Allow(pattern))
		}
		return err
	})
	read(d, block.Pin, func(pins map[string]string) (err error) {
		tool.Pins = pins
		for _, target := range slices.Sorted(maps.Keys(pins)) {
			err = errors.Join(err, tool.Egress.Pin(target, pins[target]))
		}
		return err
	})
}

func parseMemory(text string) (int64, error) {
	size, err := parseSize(text)
	if err == nil && size < minMemory {
		err = fmt.Errorf("a plugin needs at least %d MiB", minMemory>>20)
	}
	return size, err
}

func (d *decoder) certificates(path string) ([]byte, error) {
	path, err := d.path(path)
	if err != nil {
		return nil, err
	}
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	// The file may hold a key too, which must not enter a chamber's root.
	var roots []byte
	for block, rest := pem.Decode(normalize(data)); block != nil; block, rest = pem.Decode(rest) {
		if _, err := x509.ParseCertificate(block.Bytes); err == nil {
			roots = append(roots, pem.EncodeToMemory(block)...)
		}
	}
	if roots == nil {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}
