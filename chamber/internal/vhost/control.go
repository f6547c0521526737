//go:build linux

package vhost

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sys/unix"
)

// The requests of the vhost-user protocol (QEMU's docs/interop/vhost-user.rst)
// that follow from the features offered.
const (
	getFeatures         = 1
	setFeatures         = 2
	setOwner            = 3
	resetOwner          = 4
	setMemTable         = 5
	setVringNum         = 8
	setVringAddr        = 9
	setVringBase        = 10
	getVringBase        = 11
	setVringKick        = 12
	setVringCall        = 13
	setVringErr         = 14
	getProtocolFeatures = 15
	setProtocolFeatures = 16
	setVringEnable      = 18
	getConfig           = 24
)

const (
	featureVersion1         = 1 << 32
	featureProtocolFeatures = 1 << 30
	protocolFeatureConfig   = 1 << 9

	replyFlags     = 1 | 1<<2 // Version 1, and the mark of a reply.
	maxRequestSize = 1024
	maxRegions     = 8
)

type requestHeader struct{ Kind, Flags, Size uint32 }

type request struct {
	requestHeader
	body []byte
	// fds are closed after the request, unless it takes them.
	fds []int
}

// obey carries out one request from QEMU.
func (d *device) obey() error {
	r, err := readRequest(d.control)
	defer func() {
		for _, fd := range r.fds {
			unix.Close(fd)
		}
	}()
	if err != nil {
		return err
	}
	answer, err := d.handle(r)
	if err != nil {
		return fmt.Errorf("vhost-user request %d: %w", r.Kind, err)
	}
	if answer != nil {
		header, _ := binary.Append(nil, binary.LittleEndian, requestHeader{r.Kind, replyFlags, uint32(len(answer))})
		_, err = unix.Write(d.control, append(header, answer...))
	}
	return err
}

func readRequest(control int) (*request, error) {
	r := &request{}
	header := make([]byte, binary.Size(r.requestHeader))
	if err := r.readFull(control, header); err != nil {
		return r, err
	}
	if _, err := binary.Decode(header, binary.LittleEndian, &r.requestHeader); err != nil || r.Size > maxRequestSize {
		return r, fmt.Errorf("a vhost-user request has %d bytes", r.Size)
	}
	r.body = make([]byte, r.Size)
	return r, r.readFull(control, r.body)
}

func (r *request) readFull(control int, into []byte) error {
	ancillary := make([]byte, unix.CmsgSpace(4*maxRegions))
	for len(into) > 0 {
		n, ancillaryLength, _, _, err := unix.Recvmsg(control, into, ancillary, unix.MSG_CMSG_CLOEXEC)
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			return err
		case n == 0:
			return io.EOF
		}
		messages, _ := unix.ParseSocketControlMessage(ancillary[:ancillaryLength])
		for _, message := range messages {
			fds, _ := unix.ParseUnixRights(&message)
			r.fds = append(r.fds, fds...)
		}
		into = into[n:]
	}
	return nil
}

// handle returns the answer to r, or nil if it has none.
func (d *device) handle(r *request) ([]byte, error) {
	switch r.Kind {
	case getFeatures:
		return binary.LittleEndian.AppendUint64(nil, featureVersion1|featureProtocolFeatures), nil
	case getProtocolFeatures:
		return binary.LittleEndian.AppendUint64(nil, protocolFeatureConfig), nil
	case getConfig:
		const prefix = 12 // The offset, size and flags, which are echoed.
		if len(r.body) != prefix+8 {
			return nil, errors.New("the configuration is 8 bytes")
		}
		return binary.LittleEndian.AppendUint64(r.body[:prefix], guestCID), nil
	case setMemTable:
		return nil, d.mapMemory(r)
	case setVringNum, setVringAddr, setVringBase, getVringBase, setVringKick, setVringCall:
		return d.configure(r)
	case setFeatures, setProtocolFeatures, setOwner, resetOwner, setVringErr, setVringEnable:
		return nil, nil
	}
	return nil, errors.ErrUnsupported
}

// configure handles a request about one queue.
func (d *device) configure(r *request) (answer []byte, err error) {
	if len(r.body) < 8 || r.body[0] >= queueCount {
		return nil, errors.New("it names no queue")
	}
	q, value := &d.queues[r.body[0]], binary.LittleEndian.Uint32(r.body[4:])
	switch r.Kind {
	case setVringNum:
		q.size = value
	case setVringBase:
		q.base = uint16(value)
	case setVringAddr:
		_, err = binary.Decode(r.body[8:], binary.LittleEndian, &q.placement)
	case setVringKick:
		q.stop()
		r.replace(&q.kick)
		q.ring, err = newRing(d.memory, q.size, q.placement, q.base)
	case setVringCall:
		// QEMU swaps this descriptor as the guest masks interrupts, and may lose one meanwhile.
		if r.replace(&q.call); q.ring != nil {
			q.interrupt()
		}
	case getVringBase:
		q.stop()
		answer = binary.LittleEndian.AppendUint32(r.body[:4], uint32(q.base))
	}
	return answer, err
}

func (q *queue) stop() {
	if q.ring != nil {
		q.base, q.ring = q.ring.next, nil
	}
}

// replace closes *fd, and puts in its place the descriptor that came with r, if any.
func (r *request) replace(fd *int) {
	if *fd >= 0 {
		unix.Close(*fd)
	}
	if *fd = -1; len(r.fds) > 0 {
		*fd, r.fds = r.fds[0], r.fds[1:]
	}
}

// mapMemory replaces the guest's memory, and finds the running rings in it again.
func (d *device) mapMemory(r *request) error {
	const prefix = 8 // The number of regions, and padding.
	regions := make([]struct{ Guest, Size, QEMU, Offset uint64 }, len(r.fds))
	if _, err := binary.Decode(r.body[min(prefix, len(r.body)):], binary.LittleEndian, regions); err != nil {
		return err
	}
	for _, mapping := range d.mappings {
		if err := unix.Munmap(mapping); err != nil {
			return err
		}
	}
	d.memory, d.mappings = nil, nil
	for i, piece := range regions {
		var file unix.Stat_t
		if err := unix.Fstat(r.fds[i], &file); err != nil || piece.Offset > uint64(file.Size) || piece.Size > uint64(file.Size)-piece.Offset {
			return errors.New("a region of memory lies outside its file")
		}
		mapping, err := unix.Mmap(r.fds[i], 0, int(piece.Offset+piece.Size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
		if err != nil {
			return err
		}
		d.mappings = append(d.mappings, mapping)
		d.memory = append(d.memory, region{guest: piece.Guest, qemu: piece.QEMU, data: mapping[piece.Offset:]})
	}
	for i := range d.queues {
		if q := &d.queues[i]; q.ring != nil {
			var err error
			if q.ring, err = newRing(d.memory, q.size, q.placement, q.ring.next); err != nil {
				return err
			}
		}
	}
	return nil
}
