// Package config reads emaildrop.hcl.
package config

import (
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/core/internal/argv"
	"github.com/emaildrop/emaildrop/core/internal/trust"
	"github.com/emaildrop/emaildrop/sdk"
)

// Config is a checked configuration, with its defaults filled in.
type Config struct {
	// Path is empty for the built-in default.
	Path      string
	Zone      *time.Location
	DateOrder sdk.DateOrder
	DataDir   string
	// KeepMail is how long a mail's bytes and text stay in the store.
	KeepMail time.Duration

	Chamber Chamber
	Senders trust.Policy
	Web     Web
	// Feed and SMTP are off when their Listen is empty.
	Feed Listener
	SMTP SMTP

	// WaitingEntry keeps an entry on today's calendar while anything waits or fails.
	WaitingEntry bool

	Rules Rules
	Tools []*Tool

	Credentials []*Credential

	source map[string]*hcl.File
}

// Chamber is the chamber block.
type Chamber struct {
	Backend  string
	Snapshot bool
	// PoolMemory bounds the sum of the memory limits of waiting chambers.
	PoolMemory int64
}

// A Listener is a block with a host:port to listen on.
type Listener struct{ Listen string }

// Web is the web block.
type Web struct {
	Listen string
	// URL is the origin of the user's own proxy in front of Listen, if there is one.
	URL string
}

// SMTP is the smtp block.
type SMTP struct {
	Listen string
	LMTP   bool
	// BehindMTA says that only the user's own mail server can reach the listener.
	BehindMTA bool
	// Recipients are the addresses that mail is taken for. Empty means any.
	Recipients trust.Patterns
}

// A Tool is a plugin with the policy that it runs under.
type Tool struct {
	Name, Plugin string
	Allow        argv.Allowlist
	Egress       broker.Policy
	// EgressList and Pins are Egress as it was written.
	EgressList []string
	Pins       map[string]string
	Timeout    time.Duration
	// Memory is in bytes; zero means the chamber's default.
	Memory   int64
	CARoots  []byte
	Programs []string
	// Packages are Debian's.
	Packages []string
	// Files maps paths in the chamber to paths on the host.
	Files   map[string]string
	MayCall []string
	Hooks   []*Hook
	// State says that the tool may keep something between its calls.
	State bool
	// SettingNames are the keys of the settings object.
	SettingNames []string

	// Credential is nil if the tool has none.
	Credential *Credential

	// Range is the block's header, for diagnostics.
	Range    hcl.Range
	settings settings
}

// Tool returns the tool of that name, or an error that lists those there are.
func (c *Config) Tool(name string) (*Tool, error) {
	var names []string
	for _, tool := range c.Tools {
		if tool.Name == name {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	return nil, fmt.Errorf("%s declares no tool %q; it has %q", c.Name(), name, names)
}

// On returns the uses of a hook, in file order.
func (c *Config) On(name sdk.Hook) []*Hook {
	var hooks []*Hook
	for _, tool := range c.Tools {
		hooks = append(hooks, tool.Hooks...)
	}
	return slices.DeleteFunc(hooks, func(hook *Hook) bool { return hook.Name != name })
}

// Require returns an [*Error] unless each of hooks has a tool.
func (c *Config) Require(hooks ...sdk.Hook) error {
	for _, hook := range hooks {
		if len(c.On(hook)) == 0 {
			return c.Explain(hcl.Diagnostics{{
				Severity: hcl.DiagError,
				Summary:  fmt.Sprintf("No tool on the %q hook", hook),
				Detail: fmt.Sprintf("%s is the whole policy, and this command needs such a tool. "+
					"`emaildrop init --print` shows the default ones.", c.Name()),
			}})
		}
	}
	return nil
}

// Name names the configuration in messages.
func (c *Config) Name() string {
	if c.Path == "" {
		return "the built-in configuration"
	}
	return c.Path
}
