package broker

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"
)

// AddressEnv is the variable that tells a program in a chamber at which
// loopback address the line protocol is spoken.
const AddressEnv = "EMAILDROP_BROKER"

const (
	maxRequest = maxName + len(".:65535\n")
	maxReply   = 512

	replyOK  = "OK\n"
	replyErr = "ERR "
	// A reason starts with one of these.
	denied = "denied: "
	failed = "failed: "
)

// An Error is a broker's ERR.
type Error struct {
	Target string
	Reason string
	// Denied is false if the target was allowed but could not be reached.
	Denied bool
}

func (e *Error) Error() string {
	if e.Denied {
		return fmt.Sprintf("egress to %s is denied: %s", e.Target, e.Reason)
	}
	return fmt.Sprintf("cannot reach %s: %s", e.Target, e.Reason)
}

// Request asks the broker at the other end of conn for a tunnel to target.
// If it returns nil, conn is that tunnel; if not, the caller should close conn.
// The broker's refusal is an [*Error].
func Request(ctx context.Context, conn net.Conn, target string) error {
	// A bad target is sent as it is, so that the attempt is on record.
	if canonical, err := ParseTarget(target); err == nil {
		target = canonical.String()
	} else if strings.Contains(target, "\n") {
		return err
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Unix(1, 0)) })
	reply, err := exchange(conn, target)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("asking the broker for %s: %w", target, err)
	}
	if reply == replyOK {
		return nil
	}
	reason, ok := strings.CutPrefix(strings.TrimSuffix(reply, "\n"), replyErr)
	if !ok {
		return fmt.Errorf("asking the broker for %s: it replied %q", target, reply)
	}
	reason, isDenial := strings.CutPrefix(reason, denied)
	return &Error{Target: target, Reason: strings.TrimPrefix(reason, failed), Denied: isDenial}
}

// exchange reads nothing past an OK, since what follows is the server's.
func exchange(conn io.ReadWriter, target string) (reply string, err error) {
	if _, err := io.WriteString(conn, target+"\n"); err != nil {
		return "", err
	}
	start := make([]byte, len(replyOK))
	if _, err := io.ReadFull(conn, start); err != nil || string(start) == replyOK {
		return string(start), err
	}
	rest, err := bufio.NewReader(io.LimitReader(conn, maxReply)).ReadString('\n')
	return string(start) + rest, err
}

// readRequest returns the guest's line, as far as it got, and any bytes that
// the guest sent after it without waiting for the reply.
func readRequest(guest io.Reader) (line string, early []byte, err error) {
	buffer := make([]byte, maxRequest)
	for filled := 0; filled < len(buffer); {
		n, err := guest.Read(buffer[filled:])
		filled += n
		if line, early, ok := bytes.Cut(buffer[:filled], []byte("\n")); ok {
			return string(line), early, nil
		}
		if os.IsTimeout(err) {
			return string(buffer[:filled]), nil, errors.New("the line did not arrive in time")
		} else if err != nil {
			return string(buffer[:filled]), nil, errors.New("the line has no end")
		}
	}
	return string(buffer), nil, fmt.Errorf("the line is longer than %d bytes", maxRequest)
}

// parseRequest leaves international names to the guest, to turn into punycode.
func parseRequest(line string) (Target, error) {
	if !isASCII(line) {
		return Target{}, errors.New("the line is not ASCII")
	}
	return parseTarget(line)
}

// publicReason is what the guest may know of a refusal: never an address, nor
// anything else about the host's network.
func publicReason(d Decision) string {
	switch d.Refusal {
	case NotPublic:
		return denied + "its address is not public, and the tool has no pin for it"
	case Unresolved:
		return failed + "the name did not resolve"
	default:
		return denied + d.Reason
	}
}
