package sdktest

import (
	"bufio"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"sync"
	"time"
)

// TLSConfig returns a configuration for one of the test's own Servers. It has a
// certificate for whichever host name is asked for, which [sdk.TLSConfig] and
// [sdk.HTTPClient] trust within this Chamber's calls.
func (c *Chamber) TLSConfig() *tls.Config {
	return &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		return c.authority.issue(hello.ServerName)
	}}
}

// An authority signs certificates for one Chamber. It is made on first use.
type authority struct {
	once sync.Once
	key  ed25519.PrivateKey
	root *x509.Certificate
	err  error
}

func (a *authority) create() {
	if _, a.key, a.err = ed25519.GenerateKey(nil); a.err != nil {
		return
	}
	root := &x509.Certificate{Subject: pkix.Name{CommonName: "sdktest"}, IsCA: true, BasicConstraintsValid: true}
	a.root, a.err = a.sign(root, root)
}

func (a *authority) roots() *x509.CertPool {
	a.once.Do(a.create)
	pool := x509.NewCertPool()
	if a.err == nil { // issue reports it
		pool.AddCert(a.root)
	}
	return pool
}

func (a *authority) issue(host string) (*tls.Certificate, error) {
	if a.once.Do(a.create); a.err != nil {
		return nil, a.err
	}
	template := &x509.Certificate{DNSNames: []string{host}}
	if host == "" { // a client sends no name for an address
		template = &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback}}
	}
	leaf, err := a.sign(template, a.root)
	if err != nil {
		return nil, err
	}
	return &tls.Certificate{Certificate: [][]byte{leaf.Raw}, PrivateKey: a.key}, nil
}

func (a *authority) sign(template, parent *x509.Certificate) (*x509.Certificate, error) {
	template.NotAfter = time.Now().AddDate(1, 0, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, parent, a.key.Public(), a.key)
	if err != nil {
		return nil, err
	}
	return x509.ParseCertificate(der)
}

// An eitherListener speaks TLS to the clients that start with it, and plain
// text to the rest.
type eitherListener struct {
	net.Listener
	config *tls.Config
}

func (l eitherListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	// The first byte is awaited in the connection's goroutine, not in Accept.
	choose := sync.OnceValue(func() net.Conn {
		const handshake = 22 // RFC 8446, 5.1
		peeked := peekedConn{conn, bufio.NewReader(conn)}
		if first, err := peeked.reader.Peek(1); err == nil && first[0] == handshake {
			return tls.Server(peeked, l.config)
		}
		return peeked
	})
	return eitherConn{conn, choose}, nil
}

type eitherConn struct {
	net.Conn
	chosen func() net.Conn
}

func (c eitherConn) Read(p []byte) (int, error)  { return c.chosen().Read(p) }
func (c eitherConn) Write(p []byte) (int, error) { return c.chosen().Write(p) }

type peekedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c peekedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }
