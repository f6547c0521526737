// Package llama runs llama.cpp's server on loopback, for the tests and `make eval-model`.
package llama

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"time"
)

// A Server is a running llama-server.
type Server struct {
	// Address is host:port.
	Address string

	command *exec.Cmd
	ended   chan struct{}
}

// Start loads a GGUF file, and returns once the server answers. flags are more of llama-server's.
func Start(ctx context.Context, model string, flags ...string) (*Server, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	free.Close()
	s := &Server{Address: free.Addr().String(), ended: make(chan struct{})}
	host, port, _ := net.SplitHostPort(s.Address)

	var log bytes.Buffer
	flags = append([]string{"--model", model, "--offline", "--host", host, "--port", port, "--parallel", "1"}, flags...)
	s.command = exec.CommandContext(ctx, "llama-server", flags...)
	s.command.Stdout, s.command.Stderr = &log, &log
	if err := s.command.Start(); err != nil {
		return nil, fmt.Errorf("%w; scripts/llama.sh installs llama.cpp", err)
	}
	go func() {
		defer close(s.ended)
		_ = s.command.Wait() // it is killed
	}()
	for deadline := time.Now().Add(10 * time.Minute); !s.ready(); {
		select {
		case <-s.ended:
			return nil, fmt.Errorf("llama-server did not get ready:\n%s", log.Bytes()[max(log.Len()-2000, 0):])
		case now := <-time.After(100 * time.Millisecond):
			if now.After(deadline) {
				s.Stop()
			}
		}
	}
	return s, nil
}

func (s *Server) ready() bool {
	response, err := http.Get("http://" + s.Address + "/health")
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// Stop ends the server, and returns the processor time that it took in all.
func (s *Server) Stop() time.Duration {
	_ = s.command.Process.Kill() // it may have ended
	<-s.ended
	return s.command.ProcessState.UserTime() + s.command.ProcessState.SystemTime()
}
