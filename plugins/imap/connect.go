package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// openLimit bounds all from the dial to EXAMINE, since a poll's time-out is long.
	openLimit   = 30 * time.Second
	logoutLimit = time.Second
)

// openFolder connects, logs in and examines the folder. The connection is cut
// when ctx ends, which fails any command that is under way.
func openFolder(ctx context.Context, s settings, name string, silence time.Duration) (*folder, error) {
	opening, cancel := context.WithTimeout(ctx, openLimit)
	defer cancel()
	conn, err := sdk.Dial(opening, s.Server)
	if err != nil {
		return nil, err
	}
	f := &folder{server: s.Server, name: name, conn: &line{Conn: conn}, silence: silence, changed: make(chan struct{}, 1)}
	context.AfterFunc(ctx, f.cut)
	stop := context.AfterFunc(opening, f.cut)
	defer stop()

	if err := f.open(opening, s); err != nil {
		f.cut()
		if opening.Err() != nil {
			return nil, fmt.Errorf("%s did not answer in time; %s", s.Server, portHint)
		}
		return nil, err
	}
	return f, nil
}

const portHint = `port 993 takes security = "tls", and port 143 takes "starttls"`

func (f *folder) open(ctx context.Context, s settings) (err error) {
	options := &imapclient.Options{
		TLSConfig: sdk.TLSConfig(ctx, s.host),
		UnilateralDataHandler: &imapclient.UnilateralDataHandler{
			Mailbox: func(*imapclient.UnilateralDataMailbox) {
				select {
				case f.changed <- struct{}{}:
				default:
				}
			},
		},
	}
	if f.client, err = secure(f.conn, s.Security, options); err != nil {
		if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			return fmt.Errorf("the certificate of %s is not trusted (%w); for a server of your own, name its authority in the tool's ca_file", s.Server, err)
		}
		return fmt.Errorf("no TLS with %s, so the password was not sent (%w); %s", s.Server, err, portHint)
	}
	if err := login(f.client, s); err != nil {
		return err
	}
	if f.status, err = f.client.Select(f.name, &imap.SelectOptions{ReadOnly: true}).Wait(); err != nil {
		return fmt.Errorf("cannot open the folder %q (%w)%s", f.name, err, folderHint(f.client))
	}
	return nil
}

func secure(conn net.Conn, security string, options *imapclient.Options) (*imapclient.Client, error) {
	if security == startTLS {
		return imapclient.NewStartTLS(conn, options)
	}
	secured := tls.Client(conn, options.TLSConfig)
	if err := secured.Handshake(); err != nil {
		return nil, err
	}
	return imapclient.New(secured, options), nil
}

func login(client *imapclient.Client, s settings) error {
	if err := client.WaitGreeting(); err != nil {
		return fmt.Errorf("no IMAP greeting from %s: %w", s.Server, err)
	}
	if s.AccessToken != "" {
		return loginWithToken(client, s)
	}
	if client.Caps().Has(imap.CapLoginDisabled) {
		return fmt.Errorf("%s takes no passwords: give the tool a credential with an oauth block, as `emaildrop init` does", s.Server)
	}
	err := client.Login(s.Username, s.Password).Wait()
	if err == nil {
		return nil
	}
	refusal, ok := errors.AsType[*imap.Error](err)
	if !ok {
		return fmt.Errorf("logging in to %s: %w", s.Server, err)
	}
	// A server may quote the command that it refuses.
	reason := strings.ReplaceAll(refusal.Text, s.Password, "(password)")
	switch refusal.Code {
	case imap.ResponseCodeUnavailable, imap.ResponseCodeLimit, imap.ResponseCodeInUse, imap.ResponseCodeServerBug:
		return fmt.Errorf("%s cannot log you in just now: %.200q", s.Server, reason)
	}
	return fmt.Errorf("%s refused the password for %s (%.200q): most providers want an app password here, "+
		"made in the account's security settings, and not the one you log in with", s.Server, s.Username, reason)
}

// folderHint names some folders, since their spelling differs from server to server.
func folderHint(client *imapclient.Client) string {
	const most = 30
	folders, err := client.List("", "*", nil).Collect()
	if err != nil || len(folders) == 0 {
		return ""
	}
	var names []string
	for _, folder := range folders[:min(len(folders), most)] {
		names = append(names, folder.Mailbox)
	}
	return fmt.Sprintf("; the account's folders include %q", names)
}

func (f *folder) cut() { _ = f.conn.Close() }

// close logs out. The mail is in hand by now, so a failure changes nothing.
func (f *folder) close() {
	timer := time.AfterFunc(logoutLimit, f.cut)
	defer timer.Stop()
	_ = f.client.Logout().Wait()
	f.cut()
}
