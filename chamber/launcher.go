// Package chamber runs untrusted programs, each lot in a new virtual machine
// with no network card, no view of the host and a read-only disk.
//
// A backend starts child processes and yields one byte stream to the guest.
// Commands, connections to their sockets and their egress all travel over that
// stream, in code that the backends share. Nothing that a guest sends is trusted.
//
// A program that launches chambers must call [Helper] before anything else.
package chamber

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/chamber/internal/image"
	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/chamber/internal/rootfs"
)

// DefaultMemory is the bytes that a chamber's commands may use unless its [Spec] says otherwise.
const DefaultMemory = 256 << 20

// The range of [Spec.Memory].
const (
	minMemory = 16 << 20
	maxMemory = 16 << 30
)

// ErrChanged is returned, wrapped, for a program that does not have its SHA-256.
var ErrChanged = errors.New("the program has changed")

// Config says how chambers are made.
type Config struct {
	// Backend is "vz", "qemu" or "bwrap". Empty or "auto" means vz on macOS and qemu on Linux.
	Backend string
	// CacheDir, if empty, is [DefaultCacheDir].
	CacheDir string
	// Guest is the path of emaildrop-guest, a static Linux program.
	Guest string
	// Snapshot lets qemu restore a booted machine in place of booting one.
	Snapshot bool
	// Log may be nil.
	Log hclog.Logger
}

// A Spec describes one chamber.
type Spec struct {
	// Memory is the bytes that commands may use, or 0 for [DefaultMemory].
	// It costs the host nothing until it is touched.
	Memory int64
	// Programs are added to busybox's commands.
	Programs []Program
	// Packages names Debian packages, which [Setup] has fetched as one set. Their
	// files, and those of all that they depend on, are added to the root.
	Packages []string
	// Files maps absolute paths in the chamber to files of the host, which are copied in.
	Files map[string]string
	// CARoots is PEM to add to the chamber's roots of trust.
	CARoots []byte
	// Egress lets commands reach [Chamber.Egress].
	Egress bool
}

// A Program is a file of the host that appears in a chamber as /bin/Name: a
// static Linux program, or a script whose interpreter the chamber has.
type Program struct {
	Name, Path string
	// SHA256, in hex, is checked against the bytes that enter the chamber, unless it is empty.
	SHA256 string
}

// A Launcher makes chambers. It is safe for concurrent use.
type Launcher struct {
	config  Config
	base    *image.Base
	backend machine.Backend
}

// NewLauncher checks that the backend, the image and the guest are there, and
// starts nothing. It never chooses a weaker backend than the one asked for.
func NewLauncher(config Config) (*Launcher, error) { return newLauncher(config, runtime.GOARCH) }

func newLauncher(config Config, arch string) (*Launcher, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, err
	}
	l := &Launcher{config: config}
	if l.backend, err = newBackend(config, arch); err != nil {
		return nil, err
	}
	if l.base, err = image.Open(config.CacheDir, arch); err != nil {
		return nil, err
	}
	if err := checkGuest(config.Guest, arch); err != nil {
		return nil, err
	}
	if err := machine.WithholdInherited(); err != nil {
		return nil, err
	}
	return l, nil
}

// Commands returns the names of the programs that every chamber has.
func (l *Launcher) Commands() ([]string, error) { return rootfs.Commands(l.base.Busybox) }

// CommandsOf returns the names of the programs that packages add, or an error if [Setup] has not fetched them.
func (l *Launcher) CommandsOf(packages []string) ([]string, error) {
	if len(packages) == 0 {
		return nil, nil
	}
	layer, err := image.OpenLayer(l.config.CacheDir, l.base.Arch, packages)
	if err != nil {
		return nil, err
	}
	defer layer.Release()
	return layer.Commands, nil
}

func (c Config) withDefaults() (_ Config, err error) {
	if c.Backend == "" || c.Backend == "auto" {
		c.Backend = defaultBackend
	}
	if c.Log == nil {
		c.Log = hclog.NewNullLogger()
	}
	if c.CacheDir == "" {
		c.CacheDir, err = DefaultCacheDir()
	} else {
		c.CacheDir, err = filepath.Abs(c.CacheDir)
	}
	return c, err
}

func checkGuest(path, arch string) error {
	if err := rootfs.CheckProgram(path, arch); err != nil {
		return &machine.Lack{
			Detail: fmt.Sprintf("emaildrop-guest cannot be used (%v)", err),
			Cure:   "`make build` puts it beside emaildrop",
		}
	}
	return nil
}

// CheckProgram returns an error, with the command that builds a good one,
// unless path is a static Linux program for the architecture of this computer's chambers.
func CheckProgram(path string) error { return rootfs.CheckProgram(path, runtime.GOARCH) }

// Interpreter returns the program that the script at path names, or "" if it is no script.
func Interpreter(path string) string { return rootfs.Interpreter(path) }

// CheckFilePath returns an error unless path can be a key of [Spec.Files].
func CheckFilePath(path string) error { return rootfs.CheckFilePath(path) }

// Backend returns "vz", "qemu" or "bwrap".
func (l *Launcher) Backend() string { return l.config.Backend }

// Launch starts a chamber, which the caller must close. It returns once the
// guest has fresh entropy and the time. ctx bounds only the start.
func (l *Launcher) Launch(ctx context.Context, spec Spec) (*Chamber, error) {
	began := time.Now()
	spec.Memory = cmp.Or(spec.Memory, DefaultMemory)
	if spec.Memory < minMemory || spec.Memory > maxMemory {
		return nil, fmt.Errorf("a chamber's memory must be from %d MiB to %d GiB, not %d bytes", minMemory>>20, maxMemory>>30, spec.Memory)
	}
	root, err := l.root(ctx, spec)
	if err != nil {
		return nil, err
	}
	m, err := l.backend.Start(ctx, root, spec.Memory)
	if err != nil {
		if ctx.Err() == nil {
			root.Drop() // It may be what is wrong.
		}
		root.Release()
		return nil, fmt.Errorf("the %s chamber did not start: %w", l.Backend(), err)
	}
	m.Defer(root.Release)
	chamber, err := open(ctx, m, spec)
	if err != nil {
		return nil, fmt.Errorf("the %s chamber did not start: %w", l.Backend(), err)
	}
	l.config.Log.Debug("chamber started", "backend", l.Backend(), "took", time.Since(began))
	return chamber, nil
}

func (l *Launcher) root(ctx context.Context, spec Spec) (*rootfs.Root, error) {
	recipe := rootfs.Recipe{
		Base: l.base, Guest: l.config.Guest, CARoots: spec.CARoots,
		Programs: map[string]string{}, Files: spec.Files, Packages: spec.Packages,
	}
	for _, program := range spec.Programs {
		if _, taken := recipe.Programs[program.Name]; taken {
			return nil, fmt.Errorf("two programs are named %q", program.Name)
		}
		recipe.Programs[program.Name] = program.Path
	}
	root, err := rootfs.Get(ctx, l.config.CacheDir, recipe)
	if err != nil {
		return nil, err
	}
	for _, program := range spec.Programs {
		if err := program.check(root.Programs[program.Name]); err != nil {
			root.Release()
			return nil, err
		}
	}
	return root, nil
}

func (p Program) check(copied rootfs.Program) error {
	if p.SHA256 != "" && !strings.EqualFold(p.SHA256, copied.SHA256) {
		return fmt.Errorf("%w: the SHA-256 of %s is %s, not %s", ErrChanged, p.Path, copied.SHA256, p.SHA256)
	}
	if copied.Flaw != "" {
		return fmt.Errorf("%s %s", p.Path, copied.Flaw)
	}
	return nil
}
