//go:build linux

package qemu

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// A monitor speaks QMP. It is used only before the guest has run any command.
type monitor struct {
	conn     *net.UnixConn
	incoming *json.Decoder
	// migration is the status that the last such event gave.
	migration string
}

func newMonitor(conn *net.UnixConn) *monitor {
	return &monitor{conn: conn, incoming: json.NewDecoder(io.LimitReader(conn, 1<<20))}
}

// prepare readies QEMU to move all its state but the guest's memory.
func (m *monitor) prepare() error {
	if err := m.execute("qmp_capabilities", `{}`, nil); err != nil {
		return err
	}
	return m.execute("migrate-set-capabilities",
		`{"capabilities": [{"capability": "x-ignore-shared", "state": true}, {"capability": "events", "state": true}]}`, nil)
}

// save writes the state of the stopped machine to state.
func (m *monitor) save(state io.Writer) error {
	ours, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ours.Close()
	copied := make(chan error, 1)
	go func() {
		defer ours.Close() // If state is full, QEMU must not wait for a reader.
		_, err := io.Copy(state, ours)
		copied <- err
	}()
	if err := m.migrate("migrate", theirs); err != nil {
		return err
	}
	return <-copied
}

// load gives a waiting machine the state that save wrote.
func (m *monitor) load(state io.Reader) error {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ours.Close()
	go func() {
		defer ours.Close()
		_, _ = io.Copy(ours, state) // QEMU tells of a state that is cut short.
	}()
	return m.migrate("migrate-incoming", theirs)
}

// migrate hands QEMU its end of a pipe, and runs command on that to its end.
// QEMU 11 takes no plain file for this.
func (m *monitor) migrate(command string, pipe *os.File) error {
	err := m.execute("getfd", `{"fdname": "state"}`, unix.UnixRights(int(pipe.Fd())))
	if pipe.Close(); err != nil {
		return err
	}
	err = m.execute(command, `{"uri": "fd:state"}`, nil)
	for err == nil && m.migration != "completed" {
		if m.migration == "failed" {
			return errors.New("QEMU could not move the machine's state")
		}
		_, err = m.receive()
	}
	return err
}

// execute sends a command, with arguments in JSON and any descriptors, and waits for its outcome.
func (m *monitor) execute(command, arguments string, rights []byte) error {
	_, _, err := m.conn.WriteMsgUnix(fmt.Appendf(nil, `{"execute": %q, "arguments": %s}`, command, arguments), rights, nil)
	for answered := false; err == nil && !answered; {
		answered, err = m.receive()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	return nil
}

// receive reads one message, and reports whether it answers a command.
func (m *monitor) receive() (bool, error) {
	var message struct {
		Return json.RawMessage
		Error  *struct{ Desc string }
		Event  string
		Data   struct{ Status string }
	}
	if err := m.incoming.Decode(&message); err != nil {
		return false, err
	}
	if message.Error != nil {
		return true, fmt.Errorf("QEMU says %.300q", message.Error.Desc)
	}
	if message.Event == "MIGRATION" {
		m.migration = message.Data.Status
	}
	return message.Return != nil, nil
}
