package tool

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-plugin"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk/protocol"
)

const maxHandshake = 1024

// A process is go-plugin's runner for a plugin inside a chamber.
type process struct {
	chamber *chamber.Chamber
	program string
	env     []string // go-plugin's
	told    []string // and ours
	output  *output

	socket string // inside the chamber, from the handshake
	exited chan struct{}
	exit   error
}

func newProcess(c *chamber.Chamber, program string, output *output) *process {
	return &process{chamber: c, program: program, output: output, exited: make(chan struct{})}
}

// Start returns once the plugin's own handshake has been checked.
func (p *process) Start(context.Context) error {
	// go-plugin's socket folder is on the host, whose paths a chamber is not told.
	env := slices.DeleteFunc(p.env, func(v string) bool { return strings.HasPrefix(v, plugin.EnvUnixSocketDir+"=") })
	// A plugin lives for one call on one virtual CPU: spinning threads and early collections only slow it.
	env = slices.Concat(env, []string{"GOMAXPROCS=1", "GOGC=400"}, p.told)
	stdout := &firstLine{line: make(chan string, 1), rest: p.output}
	running, err := p.chamber.Start(chamber.Command{
		Argv: []string{p.program}, Env: append(env, plugin.EnvUnixSocketDir+"="+chamber.Scratch),
		Stdout: stdout, Stderr: p.output,
	})
	if err != nil {
		p.exit = err
		close(p.exited)
		return err
	}
	go func() {
		defer close(p.exited)
		var status int
		if status, p.exit = running.Wait(); p.exit == nil {
			p.exit = fmt.Errorf("the plugin ended with status %d", status)
		}
	}()
	select {
	case line := <-stdout.line:
		p.socket, err = parseHandshake(line)
		return err
	case <-p.exited:
		return p.exit
	}
}

// parseHandshake returns the socket that a go-plugin handshake line names.
func parseHandshake(line string) (socket string, err error) {
	fields := strings.Split(strings.TrimSpace(line), "|")
	if len(line) > maxHandshake || len(fields) < 5 || fields[0] != strconv.Itoa(plugin.CoreProtocolVersion) {
		return "", fmt.Errorf("%w: it printed %q in place of the handshake; a plugin's main calls sdk.Serve before it prints anything",
			ErrFailed, plain.Clip(line, 80))
	}
	version, _ := strconv.Atoi(fields[1])
	switch socket = path.Clean(fields[3]); {
	case version > protocol.Version:
		return "", fmt.Errorf("%w: it speaks protocol %d and this emaildrop speaks %d; upgrade emaildrop", ErrFailed, version, protocol.Version)
	case version < protocol.Version:
		return "", fmt.Errorf("%w: it speaks protocol %d and this emaildrop speaks %d; rebuild the plugin with a newer sdk", ErrFailed, version, protocol.Version)
	case fields[2] != "unix" || !strings.HasPrefix(socket, chamber.Scratch+"/") || fields[4] != string(plugin.ProtocolGRPC):
		return "", fmt.Errorf("%w: it must serve gRPC on a unix socket in $%s", ErrFailed, plugin.EnvUnixSocketDir)
	case len(fields) > 5 && fields[5] != "":
		return "", fmt.Errorf("%w: its handshake offers a certificate, and a chamber's stream has no TLS", ErrFailed)
	}
	return socket, nil
}

// fate returns how the process ended, or symptom if it has not. The news of an
// exit can trail the hang-up that it caused.
func (p *process) fate(symptom error) error {
	select {
	case <-p.exited:
		return p.exit
	case <-time.After(time.Second):
		return symptom
	}
}

// Stdout gives go-plugin a handshake of our own.
func (*process) Stdout() io.ReadCloser {
	return io.NopCloser(strings.NewReader(fmt.Sprintf("%d|%d|unix|chamber|grpc\n", plugin.CoreProtocolVersion, protocol.Version)))
}

// Stderr is empty: go-plugin's log parser panics on some input.
func (*process) Stderr() io.ReadCloser { return io.NopCloser(strings.NewReader("")) }

func (p *process) Wait(context.Context) error {
	<-p.exited
	return nil
}

func (p *process) Kill(context.Context) error    { return p.chamber.Close() }
func (p *process) Name() string                  { return p.program }
func (p *process) ID() string                    { return p.program }
func (*process) Diagnose(context.Context) string { return "" }

func (*process) PluginToHost(_, _ string) (network, address string, err error) {
	return "unix", "chamber", nil
}

func (*process) HostToPlugin(_, _ string) (network, address string, err error) {
	return "unix", "host", nil
}

// firstLine sends the first line written to it, or its start if it is too
// long, and passes the rest on.
type firstLine struct {
	line chan string
	rest io.Writer
	held []byte
	sent bool
}

func (f *firstLine) Write(p []byte) (int, error) {
	if f.sent {
		return f.rest.Write(p)
	}
	line, rest, ended := bytes.Cut(p, []byte("\n"))
	f.held = append(f.held, line[:min(len(line), maxHandshake+1)]...)
	if ended || len(f.held) > maxHandshake {
		f.sent = true
		f.line <- string(f.held)
	}
	_, err := f.rest.Write(rest)
	return len(p), err
}
