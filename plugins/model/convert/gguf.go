package main

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
)

// GGUF's types of value.
const (
	typeUint32  = 4
	typeInt32   = 5
	typeFloat32 = 6
	typeString  = 8
	typeArray   = 9
)

// A buffer holds values as GGUF encodes them.
type buffer []byte

func (b buffer) u32(n uint32) buffer { return binary.LittleEndian.AppendUint32(b, n) }
func (b buffer) u64(n uint64) buffer { return binary.LittleEndian.AppendUint64(b, n) }
func (b buffer) str(s string) buffer { return append(b.u64(uint64(len(s))), s...) }

// aligned pads to where a tensor may begin.
func (b buffer) aligned() buffer { return append(b, make([]byte, padding(uint64(len(b))))...) }

func padding(size uint64) uint64 { return -size & 31 }

// metadata is a file's keys and values.
type metadata struct {
	keys    uint64
	encoded buffer
}

func (m *metadata) key(name string, kind uint32) buffer {
	m.keys++
	return m.encoded.str(name).u32(kind)
}

func (m *metadata) text(name, value string)     { m.encoded = m.key(name, typeString).str(value) }
func (m *metadata) count(name string, n uint32) { m.encoded = m.key(name, typeUint32).u32(n) }

func (m *metadata) float(name string, x float32) {
	m.encoded = m.key(name, typeFloat32).u32(math.Float32bits(x))
}

func (m *metadata) texts(name string, values []string) {
	m.encoded = m.key(name, typeArray).u32(typeString).u64(uint64(len(values)))
	for _, value := range values {
		m.encoded = m.encoded.str(value)
	}
}

func (m *metadata) integers(name string, values []uint32) {
	m.encoded = m.key(name, typeArray).u32(typeInt32).u64(uint64(len(values)))
	for _, value := range values {
		m.encoded = m.encoded.u32(value)
	}
}

func writeGGUF(out io.Writer, m *metadata, tensors []tensor) error {
	const version = 3
	head := append(buffer("GGUF").u32(version).u64(uint64(len(tensors))).u64(m.keys), m.encoded...)
	var offset uint64
	for _, t := range tensors {
		head = head.str(t.name).u32(uint32(len(t.shape)))
		for _, extent := range slices.Backward(t.shape) {
			head = head.u64(extent)
		}
		kind, size := t.layout()
		head = head.u32(kind).u64(offset)
		offset += size + padding(size)
	}
	if _, err := out.Write(head.aligned()); err != nil {
		return err
	}
	for _, t := range tensors {
		data, err := t.converted()
		if err != nil {
			return err
		}
		if _, err := out.Write(buffer(data).aligned()); err != nil {
			return err
		}
	}
	return nil
}
