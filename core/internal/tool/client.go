package tool

import (
	"context"
	"encoding"
	"math"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/emaildrop/emaildrop/sdk/protocol"
)

const window = 4 << 20

// newClient sets go-plugin up for a plugin that cannot be trusted. It is shown
// nothing that the plugin prints, dials only into the chamber, and may not use
// its own services, through which a plugin could make the host do work.
func newClient(p *process) *plugin.Client {
	var dialled atomic.Bool
	return plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			ProtocolVersion:  protocol.Version,
			MagicCookieKey:   protocol.CookieKey,
			MagicCookieValue: protocol.CookieValue,
		},
		Plugins:          plugin.PluginSet{protocol.PluginName: &connection{}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		SkipHostEnv:      true,
		Logger:           hclog.NewNullLogger(),
		StartTimeout:     math.MaxInt64, // the call's deadline covers the start
		RunnerFunc: func(_ hclog.Logger, command *exec.Cmd, socketDir string) (runner.Runner, error) {
			p.env = command.Env
			return p, os.Remove(socketDir) // unused, and a crash would leave it behind
		},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
				if dialled.Swap(true) {
					return nil, net.ErrClosed
				}
				return p.chamber.Dial(ctx, p.socket)
			}),
			grpc.WithUnaryInterceptor(onlyToolService),
			grpc.WithStreamInterceptor(noStreams),
			grpc.WithDisableRetry(),
			grpc.WithIdleTimeout(0),
			grpc.WithMaxHeaderListSize(256 << 10),
			grpc.WithStaticStreamWindowSize(window),
			grpc.WithStaticConnWindowSize(window),
		},
	})
}

func onlyToolService(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	if !strings.HasPrefix(method, "/"+protocol.Tool_ServiceDesc.ServiceName+"/") {
		return status.Error(codes.Unimplemented, "not used")
	}
	return invoke(ctx, method, request, reply, conn, options...)
}

func noStreams(context.Context, *grpc.StreamDesc, *grpc.ClientConn, string, grpc.Streamer, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, status.Error(codes.Unimplemented, "not used")
}

// connection dispenses the bare gRPC connection.
type connection struct{ plugin.NetRPCUnsupportedPlugin }

func (*connection) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return os.ErrInvalid }

func (*connection) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

type (
	marshaler   = encoding.BinaryMarshaler
	unmarshaler = encoding.BinaryUnmarshaler
)

// binaryCodec leaves the wire form to the sdk's types, whose decoding is bounded.
type binaryCodec struct{}

func (binaryCodec) Name() string { return "proto" }

func (binaryCodec) Marshal(value any) ([]byte, error) { return value.(marshaler).MarshalBinary() }

func (binaryCodec) Unmarshal(data []byte, value any) error {
	return value.(unmarshaler).UnmarshalBinary(data)
}

// nothing is a message with no fields.
type nothing struct{}

func (nothing) MarshalBinary() ([]byte, error) { return nil, nil }

func (nothing) UnmarshalBinary([]byte) error { return nil }
