// Broken is a plugin that misbehaves. Its file name says how it starts, and if
// it gets as far as a call, its argv says what it does then.
package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/protocol"
)

func main() {
	fault, detail, _ := strings.Cut(strings.TrimPrefix(filepath.Base(os.Args[0]), "emaildrop-plugin-"), "_")
	socket := filepath.Join(os.Getenv("PLUGIN_UNIX_SOCKET_DIR"), "socket")
	handshake := func(version int, rest string) { fmt.Printf("1|%d|unix|%s|grpc|%s\n", version, socket, rest) }
	switch fault {
	case "certificate":
		handshake(protocol.Version, strings.Repeat("A", 80))
	case "tcp":
		fmt.Printf("1|%d|tcp|127.0.0.1:%s|grpc|\n", protocol.Version, detail)
	case "long-line":
		fmt.Println(strings.Repeat("x", 1<<20))
	case "newer":
		handshake(protocol.Version+1, "")
	case "older":
		handshake(protocol.Version-1, "")
	case "crash":
		fmt.Fprint(os.Stderr, "no \x1b[2Jlicence")
		os.Exit(3)
	case "mute":
	case "silent":
		defer listen(socket).Close()
		handshake(protocol.Version, "")
	case "bare":
		listener := listen(socket)
		handshake(protocol.Version, "")
		serveBare(listener)
	default:
		fmt.Fprintln(os.Stderr, `{"@message":1}`)
		sdk.Serve(plugin())
		return
	}
	time.Sleep(time.Hour)
}

func listen(socket string) net.Listener {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		panic(err)
	}
	return listener
}

// bare serves the Tool service without go-plugin. It answers any other method
// with a flood of messages, never ends it, and ignores signals.
type bare struct {
	protocol.UnimplementedToolServer
	opened sync.Map
}

func serveBare(listener net.Listener) {
	signal.Ignore()
	b := &bare{}
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		method, _ := grpc.MethodFromServerStream(stream)
		b.opened.Store(method, true)
		for range 100_000 {
			_ = stream.SendMsg(&protocol.WarmReply{})
		}
		select {}
	}))
	protocol.RegisterToolServer(server, b)
	panic(server.Serve(listener))
}

// Run lists the other methods that the host has called.
func (b *bare) Run(context.Context, *protocol.Call) (*protocol.Result, error) {
	time.Sleep(200 * time.Millisecond) // go-plugin opens its streams in the background
	var result protocol.Result
	for method := range b.opened.Range {
		result.Warnings = append(result.Warnings, method.(string))
	}
	return &result, nil
}
