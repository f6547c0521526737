package host

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/emaildrop/emaildrop/core/internal/catalog"
)

const modulePath = "github.com/emaildrop/emaildrop"

// BuildParts builds the guest and the bundled plugins into [BuiltDir] if this
// binary came without them, as it does from `go install`, or again if they are damaged.
func BuildParts(ctx context.Context, progress io.Writer) error {
	if hasGuest(catalog.Bundles()...) {
		return nil
	}
	dir, err := BuiltDir()
	if err != nil {
		return err
	}
	version, fixed := moduleVersion()
	if fixed && isWhole(dir) {
		return nil
	}
	// A clone's source changes under one version name, so old parts prove nothing.
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	tool, err := findGo(ctx)
	if err != nil {
		return err
	}
	source := cloneDir()
	if fixed {
		source = filepath.Join(tool.moduleCache, modulePath+"@"+version)
	}
	if _, err := os.Stat(filepath.Join(source, "guest")); err != nil || !filepath.IsAbs(source) {
		return fmt.Errorf("%s is missing, and the source to build it from is not in %s; "+
			"repeat the `go install` that made this binary, or run `make install` in a clone", catalog.GuestName, source)
	}
	fmt.Fprintf(progress, "Building the guest and the bundled plugins from %s\n", source)
	if err := tool.buildParts(ctx, source, dir, progress); err != nil {
		return fmt.Errorf("building the guest and the bundled plugins: %w", err)
	}
	if self, err := os.Executable(); err == nil && runtime.GOOS == "darwin" {
		fmt.Fprintf(progress, "macOS lets only a signed binary start virtual machines. Run:\n"+
			"  codesign --force --sign - --entitlements '%s' '%s'\n", filepath.Join(source, "chamber", "vz.entitlements"), self)
	}
	return nil
}

func hasGuest(dirs ...string) bool {
	_, err := catalog.Catalog{Bundles: dirs}.Guest()
	return err == nil
}

// sumsName is the file that lists the parts in [BuiltDir], as sha256sum would.
const sumsName = "SHA256SUMS"

func sums(dir string) (listing []byte, _ error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() == sumsName {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		listing = fmt.Appendf(listing, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	return listing, err
}

// isWhole reports whether dir holds the parts as they were built.
func isWhole(dir string) bool {
	built, builtErr := os.ReadFile(filepath.Join(dir, sumsName))
	found, err := sums(dir)
	return builtErr == nil && err == nil && bytes.Equal(built, found)
}

// moduleVersion returns this binary's version as the module cache spells it,
// and false if it was built in a clone.
func moduleVersion() (string, bool) {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Sum == "" {
		return "", false
	}
	version, err := module.EscapeVersion(info.Main.Version)
	return version, err == nil
}

// cloneDir returns where this binary was built. Under -trimpath it is not absolute.
func cloneDir() string {
	_, file, _, _ := runtime.Caller(0)
	return strings.TrimSuffix(path.Dir(file), "/core/internal/host")
}

// A goTool is the user's Go toolchain.
type goTool struct{ moduleCache, private string }

func findGo(ctx context.Context) (goTool, error) {
	out, err := exec.CommandContext(ctx, "go", "env", "GOMODCACHE", "GOPRIVATE").Output()
	if err != nil {
		return goTool{}, fmt.Errorf("%s is missing, and building it needs Go (%w); "+
			"put go on PATH, or install emaildrop from an archive, which has all its parts", catalog.GuestName, err)
	}
	moduleCache, private, _ := strings.Cut(string(out), "\n")
	return goTool{moduleCache, strings.TrimSpace(private)}, nil
}

// buildParts makes dir, whole or not at all.
func (g goTool) buildParts(ctx context.Context, source, dir string, progress io.Writer) error {
	names := map[string]string{"./guest": catalog.GuestName, "./guest/keys": catalog.KeysName}
	plugins, err := os.ReadDir(filepath.Join(source, "plugins"))
	if err != nil {
		return err
	}
	for _, plugin := range plugins {
		if _, err := os.Stat(filepath.Join(source, "plugins", plugin.Name(), "main.go")); err == nil {
			names["./plugins/"+plugin.Name()] = catalog.Prefix + plugin.Name()
		}
	}

	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(dir), ".new")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	build := exec.CommandContext(ctx, "go", "build", "-mod=readonly", "-buildvcs=false", "-ldflags=-s -w", "-o", work)
	build.Args = slices.AppendSeq(build.Args, maps.Keys(names))
	build.Dir, build.Stderr = source, progress
	// GOPRIVATE keeps Go from asking any service about this module.
	build.Env = append(build.Environ(), "GOOS=linux", "GOARCH="+runtime.GOARCH, "CGO_ENABLED=0", "GOWORK=off",
		"GOPRIVATE="+modulePath+","+g.private)
	if err := build.Run(); err != nil {
		return err
	}
	for pkg, name := range names {
		if err := os.Rename(filepath.Join(work, path.Base(pkg)), filepath.Join(work, name)); err != nil {
			return err
		}
	}
	listing, err := sums(work)
	if err == nil {
		err = os.WriteFile(filepath.Join(work, sumsName), listing, 0o600)
	}
	if err != nil {
		return err
	}
	// Another setup may have got there first.
	if err := os.Rename(work, dir); err != nil && !hasGuest(dir) {
		return err
	}
	return nil
}
