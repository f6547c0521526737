package tool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/sdk"
)

// launch makes a chamber for tool. Its plugin is not started yet.
func (r *Runner) launch(ctx context.Context, tool *config.Tool) (*session, error) {
	plugin, err := r.Catalog.Find(tool.Plugin)
	if err != nil {
		return nil, err
	}
	spec := chamber.Spec{Memory: tool.Memory, CARoots: tool.CARoots, Egress: tool.Online(), Packages: tool.Packages, Files: tool.Files}
	for _, path := range tool.Programs {
		spec.Programs = append(spec.Programs, chamber.Program{Name: filepath.Base(path), Path: path})
	}
	if needsKeyChamber(tool) {
		return r.launchWithKeys(ctx, plugin, spec, tool.Credential)
	}
	return r.launchPlugin(ctx, plugin, spec)
}

// launchWithKeys boots a tool's chamber and its key chamber side by side.
func (r *Runner) launchWithKeys(ctx context.Context, plugin catalog.Plugin, spec chamber.Spec, credential *config.Credential) (*session, error) {
	var keys *keyChamber
	var keysErr error
	var booting sync.WaitGroup
	booting.Go(func() { keys, keysErr = r.serveKeys(ctx, credential) })
	s, err := r.launchPlugin(ctx, plugin, spec)
	booting.Wait()
	if err != nil {
		if keysErr == nil {
			keys.close()
		}
		return nil, err
	}
	if keysErr != nil {
		s.close()
		return nil, keysErr
	}
	s.keys = keys
	s.process.told = []string{broker.DetourEnv + "=" + strings.Join(keyedTargets(credential), ",")}
	return s, nil
}

func (r *Runner) launchPlugin(ctx context.Context, plugin catalog.Plugin, spec chamber.Spec) (*session, error) {
	program := chamber.Program{Name: catalog.Prefix + plugin.Name, Path: plugin.Path, SHA256: plugin.SHA256}
	spec.Programs = append(spec.Programs, program)
	c, err := r.Launcher.Launch(ctx, spec)
	switch {
	case errors.Is(err, chamber.ErrChanged):
		return nil, fmt.Errorf("%s is not the binary that %s records; if you changed it, run `emaildrop plugins install` on it again",
			plugin.Path, r.Catalog.LockPath())
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrChamber, err)
	}
	return newSession(c, program.Name), nil
}

const describeTimeout = 30 * time.Second

// Describe asks a plugin what it is, in a chamber with no egress and no settings.
func (r *Runner) Describe(ctx context.Context, plugin catalog.Plugin) (sdk.Manifest, error) {
	if err := r.recordChamber(NewTrace(), plugin.Name); err != nil {
		return sdk.Manifest{}, err
	}
	spec, timeout := chamber.Spec{}, describeTimeout
	// A script cannot start without what its tool gives it.
	if tool := r.Config.ToolFor(plugin.Name); tool != nil && chamber.Interpreter(plugin.Path) != "" {
		spec, timeout = chamber.Spec{Memory: tool.Memory, Packages: tool.Packages, Files: tool.Files}, max(timeout, tool.Timeout)
	}
	s, err := r.launchPlugin(ctx, plugin, spec)
	if err != nil {
		return sdk.Manifest{}, err
	}
	defer s.close()
	ctx, cancel := withTimeout(ctx, timeout)
	defer cancel()
	return s.describe(ctx)
}

// A Command is run by [Runner.Exec].
type Command struct {
	Argv           []string
	Timeout        time.Duration
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Exec runs any command in an empty chamber: no allowlist, but no egress, no
// plugin and no secret either. It returns the command's exit status.
func (r *Runner) Exec(ctx context.Context, command Command) (int, error) {
	trace := NewTrace()
	entry := audit.Entry{Trace: trace, Kind: audit.KindChamber, Tool: "exec", Argv: command.Argv, Backend: r.Launcher.Backend()}
	if err := r.Audit.Append(entry); err != nil {
		return 0, err
	}
	c, err := r.Launcher.Launch(ctx, chamber.Spec{})
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrChamber, err)
	}
	defer c.Close()
	ctx, cancel := withTimeout(ctx, command.Timeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { c.Close() })()

	status := 0
	process, err := c.Start(chamber.Command{
		Argv: command.Argv, Trace: trace, Stdin: command.Stdin, Stdout: command.Stdout, Stderr: command.Stderr,
	})
	if err == nil {
		status, err = process.Wait()
	}
	switch {
	case err == nil:
		return status, nil
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	}
	return 0, fmt.Errorf("%w: %w", ErrChamber, err)
}
