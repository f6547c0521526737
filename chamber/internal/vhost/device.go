//go:build linux

// Package vhost is a virtio socket device for QEMU, served over vhost-user. It
// joins one connection from the guest to one socket of the host, and so needs
// neither root nor the host's own vsock.
//
// It maps all of a hostile guest's memory, so it belongs in a process of its
// own. Whatever the guest does wrong ends it.
package vhost

import (
	"encoding/binary"
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// The device's queues. QEMU keeps the third, for events, to itself.
const (
	receiveQueue = iota
	transmitQueue
	queueCount
)

// A queue is a ring as QEMU describes it, and the events that go with it.
type queue struct {
	size      uint32
	placement placement
	base      uint16
	// kick and call are eventfds, or -1.
	kick, call int
	// ring is nil unless the queue is running.
	ring *ring
}

type device struct {
	control, stream int
	memory          memory
	mappings        [][]byte
	queues          [queueCount]queue
	socket          socket
	// packet and input are buffers, for one packet and for what the host sends.
	packet, input []byte
}

// Serve runs the device until QEMU, the guest or the host hangs up. control is
// the descriptor of QEMU's vhost-user socket. The guest's connection to port
// is joined to the descriptor stream.
func Serve(control, stream int, port uint32) error {
	d := newDevice(control, stream, port)
	err := unix.SetNonblock(stream, true)
	for err == nil {
		err = d.turn()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func newDevice(control, stream int, port uint32) *device {
	return &device{
		control: control,
		stream:  stream,
		queues:  [queueCount]queue{{kick: -1, call: -1}, {kick: -1, call: -1}},
		socket:  socket{port: port},
		packet:  make([]byte, packetHeaderSize+maxPayload),
		input:   make([]byte, window),
	}
}

// turn sleeps until something happens, then does all that can be done.
func (d *device) turn() error {
	events := []unix.PollFd{{Fd: int32(d.control), Events: unix.POLLIN}, {Fd: int32(d.stream)}}
	if len(d.socket.toGuest) == 0 {
		events[1].Events |= unix.POLLIN
	}
	if len(d.socket.toHost) > 0 {
		events[1].Events |= unix.POLLOUT
	}
	for _, q := range d.queues {
		events = append(events, unix.PollFd{Fd: int32(q.kick), Events: unix.POLLIN})
	}
	if _, err := unix.Poll(events, -1); err != nil {
		return unlessTransient(err)
	}
	control, stream, kicks := events[0].Revents, events[1].Revents, events[2:]
	if stream&(unix.POLLHUP|unix.POLLERR) != 0 {
		return io.EOF
	}
	for _, kick := range kicks {
		if kick.Revents != 0 {
			_, _ = unix.Read(int(kick.Fd), make([]byte, 8))
		}
	}
	if control != 0 {
		if err := d.obey(); err != nil {
			return err
		}
	}
	if stream&unix.POLLIN != 0 {
		if err := d.readHost(); err != nil {
			return err
		}
	}
	return errors.Join(d.drain(transmitQueue, d.takePacket), d.writeHost(), d.drain(receiveQueue, d.givePacket))
}

func (d *device) readHost() error {
	n, err := unix.Read(d.stream, d.input)
	if n == 0 {
		return io.EOF
	}
	d.socket.toGuest = d.input[:max(n, 0)]
	return unlessTransient(err)
}

func (d *device) writeHost() error {
	if len(d.socket.toHost) == 0 {
		return nil
	}
	n, err := unix.Write(d.stream, d.socket.toHost)
	d.socket.hostTook(max(n, 0))
	return unlessTransient(err)
}

func unlessTransient(err error) error {
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
		return nil
	}
	return err
}

// drain has step use a queue's chains, until it cannot or a ringful is done.
// A guest that adds more kicks again.
func (d *device) drain(index int, step func(*ring) (more bool, err error)) error {
	q := &d.queues[index]
	if q.ring == nil {
		return nil
	}
	before := q.ring.next
	for range q.ring.size {
		if more, err := step(q.ring); err != nil {
			return err
		} else if !more {
			break
		}
	}
	if q.ring.next != before && q.ring.wantsInterrupt() {
		q.interrupt()
	}
	return nil
}

func (q *queue) interrupt() {
	if q.call >= 0 {
		_, _ = unix.Write(q.call, binary.NativeEndian.AppendUint64(nil, 1))
	}
}

func (d *device) takePacket(r *ring) (bool, error) {
	c, err := r.peek(false)
	if c == nil {
		return false, err
	}
	packet := c.read(d.packet)
	r.finish(c, 0)
	return true, d.socket.receive(packet)
}

func (d *device) givePacket(r *ring) (bool, error) {
	c, err := r.peek(true)
	if c == nil {
		return false, err
	}
	if c.size <= packetHeaderSize {
		return false, errors.New("a receive buffer has no room for data")
	}
	packet := d.socket.send(d.packet[:min(c.size, len(d.packet))])
	if len(packet) == 0 {
		return false, nil
	}
	c.write(packet)
	r.finish(c, len(packet))
	return true, nil
}
