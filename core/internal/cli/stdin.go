package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"time"
)

const (
	maxStdin = 16 << 20
	// stdinPatience keeps a pipe that was only inherited, and that nobody will close, from holding a call up.
	stdinPatience = 2 * time.Second
)

// readStdin returns all of standard input. Unless wait is set, it passes over a
// terminal, and a pipe that stays silent.
func (a *app) readStdin(ctx context.Context, wait bool) ([]byte, error) {
	if !wait && isTerminal(os.Stdin) {
		return nil, nil
	}
	var data []byte
	var err error
	begun, ended := make(chan struct{}), make(chan struct{})
	go func() { // a read cannot be cancelled, only left behind
		defer close(ended)
		input := bufio.NewReader(a.stdin)
		_, empty := input.Peek(1)
		if close(begun); empty == nil {
			data, err = io.ReadAll(io.LimitReader(input, maxStdin+1))
		}
	}()
	if !wait {
		select {
		case <-begun:
		case <-time.After(stdinPatience):
			a.complain(fmt.Sprintf("standard input was silent for %v, so the tool gets none; --stdin waits for it", stdinPatience))
			return nil, nil
		}
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-ended:
	}
	if len(data) > maxStdin {
		return nil, fmt.Errorf("standard input is larger than %d MiB, which is the limit", maxStdin>>20)
	}
	return data, err
}
