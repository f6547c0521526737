package sdk

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/sdk/internal/egress"
)

// Dial connects to target, a host:port in the tool's egress list, through the
// broker on the host. ctx must come from the call; once Dial has returned, its
// end does not affect the connection. The connection has a CloseWrite method.
//
// If the policy forbids the connection, the error is a [*DeniedError].
func Dial(ctx context.Context, target string) (net.Conn, error) {
	address := os.Getenv(broker.AddressEnv)
	if override, ok := egress.From(ctx); ok {
		address = override.Broker
	}
	if address == "" {
		return nil, &DeniedError{Target: target, Reason: fmt.Sprintf(
			"the tool has no egress; to allow it, add to its block in emaildrop.hcl: egress = [%q]", target)}
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("asking the broker for %s: %w", target, err)
	}
	if err := broker.Request(ctx, conn, target); err != nil {
		_ = conn.Close()
		if refusal, ok := errors.AsType[*broker.Error](err); ok && refusal.Denied {
			return nil, &DeniedError{Target: refusal.Target, Reason: refusal.Reason}
		}
		return nil, err
	}
	return conn, nil
}

// A DeniedError says that the policy forbids a connection, so that trying again
// is of no use. A host that is allowed but down or unknown gives another error.
type DeniedError struct {
	Target string
	Reason string
}

func (e *DeniedError) Error() string {
	return fmt.Sprintf("egress to %s is denied: %s", e.Target, e.Reason)
}

// TLSConfig returns a new configuration for TLS to serverName over a connection
// from [Dial]. It trusts the chamber's authorities, which include the tool's
// ca_file, and under sdktest those of the test.
func TLSConfig(ctx context.Context, serverName string) *tls.Config {
	override, _ := egress.From(ctx)
	return &tls.Config{ServerName: serverName, RootCAs: override.Roots, MinVersion: tls.VersionTLS12}
}
