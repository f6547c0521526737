package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// names turns the names of Hugging Face's tensors into llama.cpp's.
var names = strings.NewReplacer(
	"model.embed_tokens", "token_embd", "model.norm", "output_norm", "model.layers", "blk",
	"input_layernorm", "attn_norm", "post_attention_layernorm", "ffn_norm",
	"self_attn.q_proj", "attn_q", "self_attn.k_proj", "attn_k", "self_attn.v_proj", "attn_v", "self_attn.o_proj", "attn_output",
	"mlp.gate_proj", "ffn_gate", "mlp.up_proj", "ffn_up", "mlp.down_proj", "ffn_down",
)

// A tensor is a vector or a matrix of bfloat16.
type tensor struct {
	name  string
	shape []uint64
	data  *io.SectionReader
	// heads is set for the queries and keys, whose rows are rotated by position.
	heads int
}

// readTensors reads the table of a safetensors file: its length, then JSON.
func readTensors(file io.ReaderAt, c config) (tensors []tensor, err error) {
	var length int64
	if err := binary.Read(io.NewSectionReader(file, 0, 8), binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	var table map[string]struct {
		Type    string `json:"dtype"`
		Shape   []uint64
		Offsets [2]int64 `json:"data_offsets"`
	}
	if err := json.NewDecoder(io.NewSectionReader(file, 8, length)).Decode(&table); err != nil {
		return nil, err
	}
	delete(table, "__metadata__")
	for _, name := range slices.Sorted(maps.Keys(table)) {
		entry := table[name]
		if entry.Type != "BF16" {
			return nil, fmt.Errorf("%s is of the type %q, not BF16", name, entry.Type)
		}
		t := tensor{name: names.Replace(name), shape: entry.Shape}
		t.data = io.NewSectionReader(file, 8+length+entry.Offsets[0], entry.Offsets[1]-entry.Offsets[0])
		switch {
		case strings.Contains(name, "q_proj"):
			t.heads = int(c.Heads)
		case strings.Contains(name, "k_proj"):
			t.heads = int(c.KeyHeads)
		}
		tensors = append(tensors, t)
	}
	return tensors, nil
}

// layout returns the type and size in bytes that the tensor has for llama.cpp, which wants vectors in float32.
func (t tensor) layout() (kind uint32, size uint64) {
	const f32, bf16 = 0, 30
	if len(t.shape) == 1 {
		return f32, 2 * uint64(t.data.Size())
	}
	return bf16, uint64(t.data.Size())
}

// converted returns the tensor's bytes in that layout.
func (t tensor) converted() ([]byte, error) {
	data := make([]byte, t.data.Size())
	if _, err := io.ReadFull(t.data, data); err != nil {
		return nil, fmt.Errorf("%s is cut short: %w", t.name, err)
	}
	switch {
	case len(t.shape) == 1:
		return widen(data), nil
	case t.heads > 0:
		return interleave(data, t.heads, 2*int(t.shape[1])), nil
	}
	return data, nil
}

// widen makes float32 of bfloat16, which is its upper half.
func widen(data []byte) (wide []byte) {
	for half := range slices.Chunk(data, 2) {
		wide = append(append(wide, 0, 0), half...)
	}
	return wide
}

// interleave puts side by side the rows that are rotated together. Hugging Face keeps them half a head apart.
func interleave(data []byte, heads, rowSize int) []byte {
	paired := make([]byte, 0, len(data))
	for head := range slices.Chunk(data, len(data)/heads) {
		half := len(head) / 2
		for at := 0; at < half; at += rowSize {
			paired = append(append(paired, head[at:][:rowSize]...), head[half+at:][:rowSize]...)
		}
	}
	return paired
}
