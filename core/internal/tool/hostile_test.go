package tool

import (
	"context"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// go-plugin's host side trusts its plugin. Each test here is a way in which
// that would let a plugin crash, stall or deceive the host.

func TestMalformedLogEntryDoesNotPanicTheHost(t *testing.T) {
	r := newRig(t, block("tool", "broken", ""))
	wantWords(t, r.logOf("forge", "lines"), `plugin: {"@message":1}`)
}

func TestPluginCannotForgeALogLine(t *testing.T) {
	r := newRig(t, block("tool", "broken", ""))
	log := r.logOf("forge", "lines")
	wantWords(t, log, `one\n[ERROR] forged \x1b[2J key=two\n`, `three\r[ERROR]`)
	for line := range strings.Lines(log) {
		if strings.ContainsAny(line, "\x1b\r") || !strings.Contains(line, "[DEBUG]") || !strings.Contains(line, "trace=trace") {
			t.Errorf("forged: %q", line)
		}
	}
}

func TestBadHandshakeIsExplained(t *testing.T) {
	for plugin, words := range map[string]string{
		"certificate": "offers a certificate",
		"long-line":   "in place of the handshake",
		"newer":       "upgrade emaildrop",
		"older":       "rebuild the plugin with a newer sdk",
	} {
		t.Run(plugin, func(t *testing.T) {
			_, err := newRig(t, block("tool", plugin, "")).try("tool", "", "count", "calls")
			if wantError(t, err, ErrFailed, words); len(err.Error()) > 300 {
				t.Errorf("the error has %d bytes", len(err.Error()))
			}
		})
	}
}

func TestAddressInTheHandshakeIsNotDialled(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer listener.Close()
	plugin := fmt.Sprint("tcp_", listener.Addr().(*net.TCPAddr).Port)
	_, err = newRig(t, block("tool", plugin, "")).try("tool", "", "count", "calls")
	wantError(t, err, ErrFailed, "unix socket")

	must(t, listener.SetDeadline(time.Now().Add(50*time.Millisecond)))
	if _, err := listener.Accept(); err == nil {
		t.Error("the host dialled it")
	}
}

func TestHugeResultIsRefused(t *testing.T) {
	_, err := newRig(t, block("tool", "broken", "")).try("tool", "", "flood", "text")
	wantError(t, err, ErrFailed, "larger than the limit of 8192 KiB")
}

func TestPluginGetsNoStreamToFlood(t *testing.T) {
	if opened := newRig(t, block("tool", "bare", "")).call("tool", "", "list", "methods").Warnings; len(opened) > 0 {
		t.Errorf("the host called %q", opened)
	}
}

func TestPluginThatIgnoresShutdownIsDestroyed(t *testing.T) {
	r := newRig(t, block("tool", "bare", ""))
	r.call("tool", "", "list", "methods")
	select {
	case <-r.launcher.chambers()[0].Done():
	default:
		t.Error("the call ended before its chamber")
	}
}

func TestSilenceEndsAtTheTimeout(t *testing.T) {
	for when, plugin := range map[string]string{"before the handshake": "mute", "once connected": "silent", "in the call": "broken"} {
		t.Run(when, func(t *testing.T) {
			_, err := newRig(t, block("tool", plugin, `timeout = "300ms"`)).try("tool", "", "hang", "on")
			wantError(t, err, ErrTimeout, "300ms")
		})
	}
}

func TestCancelEndsTheCall(t *testing.T) {
	r := newRig(t, block("tool", "broken", ""))
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(200*time.Millisecond, cancel).Stop()
	_, err := r.Call(ctx, r.Config.Tools[0], sdk.Call{Argv: []string{"hang", "on"}}, &Budget{})
	wantError(t, err, context.Canceled)
}

func TestPanicComesBackWithItsStack(t *testing.T) {
	_, err := newRig(t, block("tool", "broken", "")).try("tool", "", "panic", "oops")
	wantError(t, err, ErrFailed, "panic: oops", "main.run(", "run.go:")
}

func TestCrashComesBackWithWhatWasPrinted(t *testing.T) {
	r := newRig(t, block("early", "crash", ""), block("late", "broken", ""))
	_, err := r.try("early", "", "count", "calls")
	wantError(t, err, ErrChamber, "status 3", `no \x1b[2Jlicence`)
	_, err = r.try("late", "", "die", "oops")
	wantError(t, err, ErrChamber, "status 2", "panic: oops")
}
