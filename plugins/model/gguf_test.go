//go:build interop

package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// The GGUF format's types of value.
const (
	ggufUint32  uint32 = 4
	ggufInt32   uint32 = 5
	ggufFloat32 uint32 = 6
	ggufString  uint32 = 8
	ggufArray   uint32 = 9
)

type gguf struct{ bytes.Buffer }

func (g *gguf) put(values ...any) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			g.put(uint64(len(text)), []byte(text))
		} else if err := binary.Write(g, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
}

func (g *gguf) align() { g.Write(make([]byte, -g.Len()&31)) }

// tinyModel returns a llama of one layer with random weights, whose tokens are bytes.
func tinyModel() []byte {
	const width = 32
	tokens, kinds := vocabulary()
	metadata := [][]any{
		{"general.architecture", ggufString, "llama"},
		{"llama.context_length", ggufUint32, uint32(1 << 15)},
		{"llama.embedding_length", ggufUint32, uint32(width)},
		{"llama.block_count", ggufUint32, uint32(1)},
		{"llama.feed_forward_length", ggufUint32, uint32(width)},
		{"llama.attention.head_count", ggufUint32, uint32(1)},
		{"llama.attention.layer_norm_rms_epsilon", ggufFloat32, float32(1e-5)},
		{"tokenizer.ggml.model", ggufString, "llama"},
		append([]any{"tokenizer.ggml.tokens", ggufArray, ggufString, uint64(len(tokens))}, tokens...),
		{"tokenizer.ggml.token_type", ggufArray, ggufInt32, uint64(len(kinds)), kinds},
	}
	tensors := []struct {
		name string
		rows int
	}{
		{"token_embd", len(tokens)}, {"output_norm", 1}, {"blk.0.attn_norm", 1}, {"blk.0.ffn_norm", 1},
		{"blk.0.attn_q", width}, {"blk.0.attn_k", width}, {"blk.0.attn_v", width}, {"blk.0.attn_output", width},
		{"blk.0.ffn_gate", width}, {"blk.0.ffn_up", width}, {"blk.0.ffn_down", width},
	}

	var file, weights gguf
	file.put([]byte("GGUF"), uint32(3), uint64(len(tensors)), uint64(len(metadata)))
	for _, entry := range metadata {
		file.put(entry...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, tensor := range tensors {
		const dimensions, f32 = uint32(2), uint32(0)
		file.put(tensor.name+".weight", dimensions, uint64(width), uint64(tensor.rows), f32, uint64(weights.Len()))
		for range width * tensor.rows {
			weights.put(float32(random.NormFloat64()))
		}
	}
	file.align()
	return append(file.Bytes(), weights.Bytes()...)
}

func vocabulary() (tokens []any, kinds []int32) {
	const normal, unknown, control, unused, single = 1, 2, 3, 5, 6
	tokens, kinds = []any{"<unk>", "<s>", "</s>", "▁"}, []int32{unknown, control, control, normal}
	for b := range 256 {
		kind := int32(single)
		if b >= 0x80 {
			kind = unused // or the model would write broken UTF-8
		}
		tokens, kinds = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(kinds, kind)
	}
	return tokens, kinds
}
