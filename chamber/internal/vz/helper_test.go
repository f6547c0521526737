package vz

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/guest/wire"
)

func TestMain(m *testing.M) {
	if os.Args[0] != machine.HelperName {
		m.Run()
		return
	}
	fmt.Println(help(os.Args[1:], func(h hardware) (virtualMachine, error) { return standIn(h.kernel), nil }))
	os.Exit(1)
}

// A standIn is a machine that does as its name says.
type standIn string

func (s standIn) start() error {
	if s == "fails" {
		time.Sleep(20 * time.Millisecond) // It has stopped before it says why.
		return errors.New("no entitlement")
	}
	return nil
}

func (s standIn) connect() (net.Conn, error) {
	if s == "echoes" {
		host, guest := net.Pipe()
		go func() {
			_ = wire.Write(guest, &wire.Greeting{Version: wire.Version})
			_, _ = io.Copy(guest, guest)
		}()
		return host, nil
	}
	select {}
}

func (s standIn) wait() {
	if s != "stops" && s != "fails" {
		select {}
	}
}

func TestHelperRelaysAndEndsWithTheStream(t *testing.T) {
	m, err := start(t.Context(), hardware{kernel: "echoes"})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Kill()
	sent := bytes.Repeat([]byte("0123456789"), 100_000)
	go func() { _, _ = m.Stream.Write(sent) }()
	got := make([]byte, len(sent))
	if _, err := io.ReadFull(m.Stream, got); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("the echo differs (%v)", err)
	}
	m.Stream.Close()
	<-m.Ended()
}

func TestHelperSaysWhyItsMachineDidNotStart(t *testing.T) {
	for kernel, want := range map[string]string{"fails": "no entitlement", "stops": "the machine stopped"} {
		if _, err := start(t.Context(), hardware{kernel: kernel}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a machine that %s: got %v, want %q", kernel, err, want)
		}
	}
}

func TestRelayEndsWithItsParentWhileTheGuestBoots(t *testing.T) {
	host, _ := net.Pipe()
	if err := relay(standIn("hangs"), host, strings.NewReader("")); err != nil {
		t.Error(err)
	}
}
