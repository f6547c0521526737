package sdk

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/emaildrop/emaildrop/sdk/protocol"
)

// Serve answers emaildrop's call with p. It is a plugin's whole main function.
func Serve(p Plugin) {
	if os.Getenv(protocol.CookieKey) != protocol.CookieValue {
		fmt.Fprintf(os.Stderr, "This is an emaildrop plugin, which runs only inside a chamber.\nInstall it with: emaildrop plugins install %s\n", os.Args[0])
		os.Exit(1)
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			ProtocolVersion:  protocol.Version,
			MagicCookieKey:   protocol.CookieKey,
			MagicCookieValue: protocol.CookieValue,
		},
		Plugins: plugin.PluginSet{protocol.PluginName: &server{plugin: p}},
		Logger:  hclog.NewNullLogger(),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			// The host bounds what it sends. Fixed windows spare a chamber the
			// round trips that gRPC spends on sizing them.
			return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(math.MaxInt32),
				grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window))...)
		},
	})
}

const window = 4 << 20

// server offers a Plugin as the protocol's Tool service.
type server struct {
	plugin.NetRPCUnsupportedPlugin
	protocol.UnimplementedToolServer
	plugin Plugin
}

func (s *server) GRPCServer(_ *plugin.GRPCBroker, registry *grpc.Server) error {
	protocol.RegisterToolServer(registry, s)
	return nil
}

func (*server) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, errors.New("a plugin has no client")
}

func (s *server) Run(ctx context.Context, call *protocol.Call) (*protocol.Result, error) {
	// go-plugin would send these down a gRPC stream that the host never opens.
	os.Stdout, os.Stderr = logOutput, logOutput
	result, err := s.plugin.Call(ctx, decodeCall(call))
	if err != nil {
		return nil, failure(err, result)
	}
	return encodeResult(result), nil
}

// failure is the status for a call that failed, with the state that it left.
func failure(err error, result *Result) error {
	failed := status.New(codes.Unknown, text(err.Error()))
	if result == nil || result.State == nil {
		return failed.Err()
	}
	// Details travel in a header, whose size is bounded. One byte too many is enough to be refused.
	state := result.State[:min(len(result.State), MaxState+1)]
	if detailed, err := failed.WithDetails(&protocol.Result{State: state}); err == nil {
		return detailed.Err()
	}
	return failed.Err()
}

func (s *server) Describe(context.Context, *protocol.DescribeRequest) (*protocol.Manifest, error) {
	return encodeManifest(s.plugin.Manifest), nil
}

func (s *server) Warm(ctx context.Context, _ *protocol.WarmRequest) (*protocol.WarmReply, error) {
	if s.plugin.WarmUp == nil {
		return &protocol.WarmReply{}, nil
	}
	// Through the wire form both ways, as that code needs warming too.
	var call protocol.Call
	data, err := s.plugin.WarmUp.MarshalBinary()
	if err == nil {
		err = unmarshal(data, &call)
	}
	if err != nil {
		return nil, err
	}
	result, err := s.Run(ctx, &call)
	if err != nil {
		return nil, err
	}
	_, err = marshal(result)
	return &protocol.WarmReply{}, err
}
