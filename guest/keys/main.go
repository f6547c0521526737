// Emaildrop-keys is the one program of a key chamber. It makes a tool's HTTP
// requests with a key that the tool never sees, and gets OAuth tokens.
package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

func main() {
	if err := run(strings.Join(os.Args[1:], " ")); err != nil {
		fmt.Fprintln(os.Stderr, "emaildrop-keys:", err)
		os.Exit(1)
	}
}

func run(job string) error {
	if os.Getenv(broker.AddressEnv) == "" {
		return errors.New("this is a part of emaildrop, which runs only inside a chamber")
	}
	// Read now, so that a waiting chamber has done it before its first request.
	roots, err := x509.SystemCertPool()
	if err != nil {
		return err
	}
	transport := &http.Transport{
		DialContext:        dialBroker,
		TLSClientConfig:    &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		DisableCompression: true,
	}
	host := &line{in: json.NewDecoder(os.Stdin), out: json.NewEncoder(os.Stdout)}
	switch job {
	case keywire.Serve:
		return serve(host, transport)
	case keywire.Exchange:
		var grant keywire.Grant
		if err := host.in.Decode(&grant); err != nil {
			return err
		}
		return host.out.Encode(exchange(grant, transport))
	}
	return fmt.Errorf("%q is not a job of this version: install emaildrop and its parts together", job)
}

func dialBroker(ctx context.Context, _, target string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", os.Getenv(broker.AddressEnv))
	if err != nil {
		return nil, err
	}
	if err := broker.Request(ctx, conn, target); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}
