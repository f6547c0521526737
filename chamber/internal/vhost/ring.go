//go:build linux

package vhost

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync/atomic"
	"unsafe"
)

// The layout of a split virtqueue: Virtio 1.2, section 2.7.
const (
	maxRingSize    = 1024
	descriptorSize = 16
	ringHeaderSize = 4
	usedItemSize   = 8

	flagNext        = 1
	flagWrite       = 2
	flagNoInterrupt = 1
)

// A region is a piece of the guest's memory, at an address of the guest's and one of QEMU's.
type region struct {
	guest, qemu uint64
	data        []byte
}

type memory []region

func (m memory) atGuest(address, size uint64) ([]byte, error) {
	return m.find(address, size, func(r region) uint64 { return r.guest })
}

func (m memory) atQEMU(address, size uint64) ([]byte, error) {
	return m.find(address, size, func(r region) uint64 { return r.qemu })
}

func (m memory) find(address, size uint64, start func(region) uint64) ([]byte, error) {
	for _, r := range m {
		offset, length := address-start(r), uint64(len(r.data))
		if address >= start(r) && offset <= length && size <= length-offset {
			return r.data[offset : offset+size : offset+size], nil
		}
	}
	return nil, fmt.Errorf("%d bytes at %#x are outside the guest's memory", size, address)
}

// A placement is where a ring's three parts lie, in QEMU's addresses.
type placement struct{ Descriptors, Used, Available uint64 }

// A ring is the device's side of a virtqueue. The guest can change any of it
// at any time, so each value is read once, and checked before it is used.
type ring struct {
	memory                       memory
	size                         uint16
	descriptors, available, used []byte
	// next counts the chains taken. Each is given back before another is taken.
	next uint16
}

func newRing(m memory, size uint32, at placement, next uint16) (*ring, error) {
	if size == 0 || size > maxRingSize || size&(size-1) != 0 {
		return nil, fmt.Errorf("a ring cannot have %d entries", size)
	}
	descriptors, descriptorsErr := m.atQEMU(at.Descriptors, descriptorSize*uint64(size))
	available, availableErr := m.atQEMU(at.Available, ringHeaderSize+2*uint64(size))
	used, usedErr := m.atQEMU(at.Used, ringHeaderSize+usedItemSize*uint64(size))
	if err := errors.Join(descriptorsErr, availableErr, usedErr); err != nil {
		return nil, err
	}
	if uintptr(unsafe.Pointer(&available[0]))%4 != 0 || uintptr(unsafe.Pointer(&used[0]))%4 != 0 {
		return nil, errors.New("a ring is misaligned")
	}
	return &ring{memory: m, size: uint16(size), descriptors: descriptors, available: available, used: used, next: next}, nil
}

// header returns a ring's flags and index as one word, so that using them is a
// memory barrier. Both of a guest's architectures are little-endian.
func header(part []byte) *atomic.Uint32 { return (*atomic.Uint32)(unsafe.Pointer(&part[0])) }

// A chain is the buffers of one request, which still belong to the guest.
type chain struct {
	head    uint16
	buffers [][]byte
	size    int
}

// peek returns the next chain, or nil. All its buffers must be for the device
// to write, or all for it to read.
func (r *ring) peek(writable bool) (*chain, error) {
	waiting := uint16(header(r.available).Load()>>16) - r.next
	if waiting == 0 {
		return nil, nil
	}
	if waiting > r.size {
		return nil, fmt.Errorf("%d requests are waiting in a ring of %d", waiting, r.size)
	}
	c := &chain{head: binary.LittleEndian.Uint16(r.available[ringHeaderSize+2*int(r.next%r.size):])}
	for index := c.head; len(c.buffers) < int(r.size); {
		if index >= r.size {
			return nil, fmt.Errorf("a ring of %d has no descriptor %d", r.size, index)
		}
		descriptor := [descriptorSize]byte(r.descriptors[descriptorSize*int(index):])
		flags := binary.LittleEndian.Uint16(descriptor[12:])
		if flags&^(flagNext|flagWrite) != 0 || (flags&flagWrite != 0) != writable {
			return nil, fmt.Errorf("a descriptor has the flags %#x", flags)
		}
		buffer, err := r.memory.atGuest(binary.LittleEndian.Uint64(descriptor[:]), uint64(binary.LittleEndian.Uint32(descriptor[8:])))
		if err != nil {
			return nil, err
		}
		c.buffers, c.size = append(c.buffers, buffer), c.size+len(buffer)
		if flags&flagNext == 0 {
			return c, nil
		}
		index = binary.LittleEndian.Uint16(descriptor[14:])
	}
	return nil, errors.New("a chain of descriptors has no end")
}

// finish gives back the chain that peek returned, with so many bytes written to it.
func (r *ring) finish(c *chain, written int) {
	item := r.used[ringHeaderSize+usedItemSize*int(r.next%r.size):]
	binary.LittleEndian.PutUint32(item, uint32(c.head))
	binary.LittleEndian.PutUint32(item[4:], uint32(written))
	r.next++
	header(r.used).Store(uint32(r.next) << 16)
}

func (r *ring) wantsInterrupt() bool { return header(r.available).Load()&flagNoInterrupt == 0 }

// read copies as much of the chain as fits, and returns that part of into.
func (c *chain) read(into []byte) []byte {
	n := 0
	for _, buffer := range c.buffers {
		n += copy(into[n:], buffer)
	}
	return into[:n]
}

func (c *chain) write(data []byte) {
	for _, buffer := range c.buffers {
		data = data[copy(buffer, data):]
	}
}
