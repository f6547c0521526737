package tool

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

const (
	keyChamberMemory = chamber.DefaultMemory
	// keyChamberPatience bounds the program's start, and a trade of tokens.
	keyChamberPatience = time.Minute
	maxKeyLine         = 1 << 20
)

// A keyChamber runs emaildrop-keys for one credential. It is told no key until
// it has allowed a request, so one that waits holds none.
type keyChamber struct {
	*chamber.Chamber
	orders *io.PipeWriter
	said   *io.PipeReader
	lines  *bufio.Scanner
}

// startKeys launches a key chamber, and gives its program a job and its first line.
func (r *Runner) startKeys(ctx context.Context, credential *config.Credential, job string, order any) (*keyChamber, error) {
	path, err := r.Catalog.Keys()
	if err != nil {
		return nil, err
	}
	c, err := r.Launcher.Launch(ctx, chamber.Spec{
		Memory: keyChamberMemory, CARoots: credential.CARoots, Egress: true,
		Programs: []chamber.Program{{Name: catalog.KeysName, Path: path}},
	})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrChamber, err)
	}
	stdin, orders := io.Pipe()
	said, stdout := io.Pipe()
	k := &keyChamber{Chamber: c, orders: orders, said: said, lines: bufio.NewScanner(said)}
	k.lines.Buffer(nil, maxKeyLine)
	running, err := c.Start(chamber.Command{
		Argv: []string{catalog.KeysName, job}, Env: []string{"GOMAXPROCS=1"}, Stdin: stdin, Stdout: stdout,
	})
	if err == nil {
		go func() {
			status, err := running.Wait()
			if err == nil {
				err = fmt.Errorf("it ended with status %d", status)
			}
			stdin.CloseWithError(err)
			stdout.CloseWithError(err)
		}()
		err = k.tell(order)
	}
	if err != nil {
		k.close()
		return nil, fmt.Errorf("%w: the key chamber: %w", ErrChamber, err)
	}
	return k, nil
}

// serveKeys returns a key chamber that listens for a tool's requests.
func (r *Runner) serveKeys(ctx context.Context, credential *config.Credential) (*keyChamber, error) {
	k, err := r.startKeys(ctx, credential, keywire.Serve, credential.Requests)
	if err != nil {
		return nil, err
	}
	if err := k.await(ctx, &struct{}{}); err != nil {
		k.close()
		return nil, err
	}
	return k, nil
}

func (k *keyChamber) tell(message any) error { return json.NewEncoder(k.orders).Encode(message) }

func (k *keyChamber) hear(message any) error {
	if !k.lines.Scan() {
		return k.lines.Err() // never nil, as the pipe is closed with a cause
	}
	return json.Unmarshal(k.lines.Bytes(), message)
}

// await hears a line that is due soon.
func (k *keyChamber) await(ctx context.Context, message any) error {
	ctx, cancel := withTimeout(ctx, keyChamberPatience)
	defer cancel()
	defer context.AfterFunc(ctx, k.close)()
	switch err := k.hear(message); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	default:
		return fmt.Errorf("%w: the key chamber: %w", ErrChamber, err)
	}
}

// open returns a stream for a tool's requests to target. Port 80 stands for 443.
func (k *keyChamber) open(ctx context.Context, target broker.Target) (net.Conn, error) {
	stream, err := k.Dial(ctx, keywire.Socket)
	if err != nil {
		return nil, err
	}
	name := target.String()
	if host, ok := strings.CutSuffix(name, ":80"); ok {
		name = host + ":443"
	}
	if _, err := io.WriteString(stream, name+"\n"); err != nil {
		stream.Close()
		return nil, err
	}
	return stream, nil
}

// hangUp ends the conversation, after which no request is cleared.
func (k *keyChamber) hangUp() {
	k.orders.Close()
	k.said.Close()
}

func (k *keyChamber) close() {
	k.hangUp()
	k.Close()
}
