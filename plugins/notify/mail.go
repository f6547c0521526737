package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/emaildrop/emaildrop/sdk"
)

// submit hands the message to the user's mail server (RFC 6409).
func submit(ctx context.Context, s settings, m message, now time.Time) error {
	letter, err := compose(s, m, now)
	if err != nil {
		return err
	}
	port := "587"
	if s.address.Scheme == "smtps" {
		port = "465"
	}
	server := net.JoinHostPort(s.address.Hostname(), cmp.Or(s.address.Port(), port))
	conn, err := sdk.Dial(ctx, server)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	client, err := greet(ctx, conn, s)
	if err != nil {
		return fmt.Errorf("no secure connection to %s: %w; port 465 goes with smtps://, and 587 with smtp://", server, err)
	}
	if err := logIn(client, s); err != nil {
		return fmt.Errorf("%s refused the login of %s: %w; most providers want an app password", server, s.Username, err)
	}
	var recipients []string
	for _, recipient := range s.recipients {
		recipients = append(recipients, recipient.Address)
	}
	if err := client.SendMail(s.sender.Address, recipients, bytes.NewReader(letter)); err != nil {
		return fmt.Errorf("%s did not take the mail: %w", server, err)
	}
	_ = client.Quit() // the mail is sent, and to fail now would send it twice
	return nil
}

func greet(ctx context.Context, conn net.Conn, s settings) (*smtp.Client, error) {
	config := sdk.TLSConfig(ctx, s.address.Hostname())
	switch {
	case s.address.Scheme == "smtps":
		secured := tls.Client(conn, config)
		return smtp.NewClient(secured), secured.HandshakeContext(ctx)
	case s.Cleartext:
		return smtp.NewClient(conn), nil
	}
	return smtp.NewClientStartTLS(conn, config)
}

func logIn(client *smtp.Client, s settings) error {
	switch {
	case s.Username == "":
		return nil
	case !client.SupportsAuth(sasl.Plain) && client.SupportsAuth(sasl.Login):
		return client.Auth(sasl.NewLoginClient(s.Username, s.Password))
	}
	return client.Auth(sasl.NewPlainClient("", s.Username, s.Password))
}

func compose(s settings, m message, now time.Time) ([]byte, error) {
	var header mail.Header
	header.SetDate(now)
	header.SetAddressList("From", []*mail.Address{s.sender})
	header.SetAddressList("To", s.recipients)
	header.SetSubject(headerText(m.title))
	header.SetContentType("text/plain", map[string]string{"charset": "utf-8"})
	header.Set("Auto-Submitted", "auto-generated") // RFC 3834
	// By this emaildrop knows the mail for its own, should it land in the mailbox that it watches.
	header.Set("X-Emaildrop", "notice")
	if err := header.GenerateMessageIDWithHostname(s.sender.Address[strings.LastIndex(s.sender.Address, "@")+1:]); err != nil {
		return nil, err
	}
	var letter bytes.Buffer
	body, err := mail.CreateSingleInlineWriter(&letter, header)
	if err != nil {
		return nil, err
	}
	_, err = io.WriteString(body, m.body(maxText)+"\n")
	err = errors.Join(err, body.Close())
	return letter.Bytes(), err
}
