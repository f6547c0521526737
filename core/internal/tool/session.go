package tool

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/protocol"
)

const (
	maxResult = 8 << 20
	// maxMailResult leaves room for a calendar of the largest size.
	maxMailResult = 24 << 20
	// maxPollResult leaves room for one mail of the largest size.
	maxPollResult = 72 << 20
)

// A session is one plugin in one chamber.
type session struct {
	chamber *chamber.Chamber
	process *process
	output  *output
	client  *plugin.Client
	conn    *grpc.ClientConn // nil until the plugin has been started
	keys    *keyChamber      // nil unless the tool has a credential for HTTP
}

func newSession(c *chamber.Chamber, program string) *session {
	output := &output{}
	process := newProcess(c, program, output)
	return &session{chamber: c, process: process, output: output, client: newClient(process)}
}

func (s *session) run(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	limit := maxResult
	switch call.Hook {
	case sdk.HookMail:
		if limit = maxMailResult; call.WantsParts {
			limit += sdk.MaxPartData
		}
	case sdk.HookPart:
		limit = maxMailResult
	case sdk.HookPoll:
		limit = maxPollResult
	}
	var result sdk.Result
	return &result, s.invoke(ctx, protocol.Tool_Run_FullMethodName, call, &result, limit)
}

func (s *session) describe(ctx context.Context) (manifest sdk.Manifest, err error) {
	const maxManifest = 64 << 10
	err = s.invoke(ctx, protocol.Tool_Describe_FullMethodName, nothing{}, &manifest, maxManifest)
	return manifest, err
}

// warm starts the plugin and lets it exercise its code, if it knows how.
func (s *session) warm(ctx context.Context) error {
	err := s.invoke(ctx, protocol.Tool_Warm_FullMethodName, nothing{}, nothing{}, maxMessage)
	if errors.Is(err, ErrFailed) {
		return nil
	}
	return err
}

func (s *session) invoke(ctx context.Context, method string, request marshaler, reply unmarshaler, limit int) error {
	// Closing the chamber unblocks everything, whatever the plugin does.
	defer context.AfterFunc(ctx, func() { s.chamber.Close() })()
	err := s.connect()
	if err == nil {
		err = s.conn.Invoke(ctx, method, request, reply, grpc.MaxCallRecvMsgSize(limit), grpc.ForceCodec(binaryCodec{}))
	}
	if err == nil {
		return nil
	}
	if result, isRun := reply.(*sdk.Result); isRun {
		*result = sdk.Result{State: stateOf(err)}
	}
	return s.explain(ctx, err, limit)
}

// stateOf returns the state that came with a failure, if any did.
func stateOf(failure error) sdk.State {
	for _, detail := range status.Convert(failure).Proto().GetDetails() {
		var result sdk.Result
		if detail.MessageIs(&protocol.Result{}) && result.UnmarshalBinary(detail.GetValue()) == nil {
			return result.State
		}
	}
	return nil
}

func (s *session) connect() error {
	if s.conn != nil {
		return nil
	}
	client, err := s.client.Client()
	if err != nil {
		return err
	}
	conn, err := client.Dispense(protocol.PluginName)
	if err != nil {
		return err
	}
	s.conn = conn.(*grpc.ClientConn)
	return nil
}

// explain turns what gRPC saw into what happened.
func (s *session) explain(ctx context.Context, err error, limit int) error {
	// The plugin has the same deadline, and may report it a moment before we see it.
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < 100*time.Millisecond {
		<-ctx.Done()
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if reply, ok := status.FromError(err); ok {
		switch reply.Code() {
		case codes.ResourceExhausted:
			return fmt.Errorf("%w: its result is larger than the limit of %d KiB", ErrFailed, limit>>10)
		case codes.Unavailable, codes.Canceled:
			err = errors.New("the plugin hung up")
		default:
			return fmt.Errorf("%w: %s", ErrFailed, reply.Message())
		}
	}
	if errors.Is(err, ErrFailed) {
		return err
	}
	return fmt.Errorf("%w: %w%s", ErrChamber, s.process.fate(err), s.output.tail())
}

// close destroys the chamber first: go-plugin would wait for a plugin that
// ignores its request to stop.
func (s *session) close() {
	s.chamber.Close()
	s.client.Kill()
	if s.keys != nil {
		s.keys.close()
	}
}
