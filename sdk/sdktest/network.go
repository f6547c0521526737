package sdktest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"sync"

	"github.com/emaildrop/emaildrop/broker"
)

// A network is the broker and the web servers of one call.
type network struct {
	running sync.WaitGroup
	servers []*http.Server
}

// start returns the address of a broker that runs until ctx ends.
func (n *network) start(ctx context.Context, c *Chamber) (string, error) {
	routes := make(map[string]string)
	maps.Copy(routes, c.Servers)
	for target, handler := range c.Handlers {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", err
		}
		server := &http.Server{Handler: handler}
		n.servers = append(n.servers, server)
		n.running.Go(func() { _ = server.Serve(eitherListener{listener, c.TLSConfig()}) })
		routes[target] = listener.Addr().String()
	}
	policy, err := newPolicy(c.Egress, routes)
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	b := broker.Broker{Policy: policy, Recorder: &c.journal, Resolver: offline{}, Dialer: offline{}}
	n.running.Go(func() { _ = b.Serve(ctx, listener) })
	return listener.Addr().String(), nil
}

func (n *network) close() {
	for _, server := range n.servers {
		_ = server.Close()
	}
	n.running.Wait()
}

func newPolicy(egress []string, routes map[string]string) (policy broker.Policy, err error) {
	for _, pattern := range egress {
		if err := policy.Allow(pattern); err != nil {
			return policy, err
		}
	}
	for target, address := range routes {
		if _, err := broker.ParseTarget(target); err != nil {
			return policy, err
		}
		if !isLoopback(address) {
			return policy, fmt.Errorf("the server for %s is at %q, which is not a loopback address and port", target, address)
		}
		// What can still fail is a target outside egress, which must stay refused.
		_ = policy.Pin(target, address)
	}
	return policy, nil
}

// offline resolves no name and dials only loopback.
type offline struct{}

var errOffline = errors.New("the test has no server for it")

func (offline) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return nil, errOffline
}

func (offline) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	if !isLoopback(address) {
		return nil, errOffline
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func isLoopback(address string) bool {
	parsed, err := netip.ParseAddrPort(address)
	return err == nil && parsed.Addr().IsLoopback()
}

// A journal keeps the broker's decisions.
type journal struct {
	mu        sync.Mutex
	decisions []broker.Decision
}

func (j *journal) Decided(d broker.Decision) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.decisions = append(j.decisions, d)
	return nil
}

func (*journal) Closed(broker.Tunnel) {}

func (j *journal) targets(allowed bool) (targets []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, d := range j.decisions {
		if d.Allowed == allowed && d.Target != "" {
			targets = append(targets, d.Target)
		}
	}
	return targets
}
