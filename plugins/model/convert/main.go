// Convert turns a SmolLM2 model, as its makers publish it, into the GGUF file that llama-server loads.
// It is for the tests and `make eval-model`, and spares them the gigabytes of PyTorch that llama.cpp's converter needs.
//
//	go run ./plugins/model/convert FOLDER > model.gguf
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: convert FOLDER > model.gguf")
	}
	if err := convert(os.Args[1], os.Stdout); err != nil {
		log.Fatalf("%s: %v", os.Args[1], err)
	}
}

type config struct {
	Type         string  `json:"model_type"`
	Context      uint32  `json:"max_position_embeddings"`
	Width        uint32  `json:"hidden_size"`
	Layers       uint32  `json:"num_hidden_layers"`
	FeedForward  uint32  `json:"intermediate_size"`
	Heads        uint32  `json:"num_attention_heads"`
	KeyHeads     uint32  `json:"num_key_value_heads"`
	Epsilon      float32 `json:"rms_norm_eps"`
	RopeBase     float32 `json:"rope_theta"`
	Begin        uint32  `json:"bos_token_id"`
	End          uint32  `json:"eos_token_id"`
	ChatTemplate string  `json:"chat_template"`
}

type tokenizer struct {
	Special []struct{ ID int } `json:"added_tokens"`
	Model   struct {
		Vocab  map[string]int
		Merges []string
	}
}

// vocabularySize tells SmolLM2's tokenizer, the only one that is described here, from other llamas'.
const vocabularySize = 49152

func convert(folder string, out io.Writer) error {
	var c config
	var t tokenizer
	if err := errors.Join(load(folder, "config.json", &c), load(folder, "tokenizer_config.json", &c), load(folder, "tokenizer.json", &t)); err != nil {
		return err
	}
	if c.Type != "llama" || len(t.Model.Vocab) != vocabularySize {
		return errors.New("this is no SmolLM2 model; give the path of a GGUF file instead")
	}
	file, err := os.Open(filepath.Join(folder, "model.safetensors"))
	if err != nil {
		return err
	}
	defer file.Close()
	tensors, err := readTensors(file, c)
	if err != nil {
		return fmt.Errorf("model.safetensors: %w", err)
	}
	buffered := bufio.NewWriter(out)
	return errors.Join(writeGGUF(buffered, describe(c, t), tensors), buffered.Flush())
}

func load[T config | tokenizer](folder, name string, into *T) error {
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func describe(c config, t tokenizer) *metadata {
	const normal, control = 1, 3
	tokens, kinds := make([]string, vocabularySize), make([]uint32, vocabularySize)
	for token, id := range t.Model.Vocab {
		tokens[id], kinds[id] = token, normal
	}
	for _, token := range t.Special {
		kinds[token.ID] = control
	}
	m := &metadata{}
	m.text("general.architecture", "llama")
	m.count("llama.context_length", c.Context)
	m.count("llama.embedding_length", c.Width)
	m.count("llama.block_count", c.Layers)
	m.count("llama.feed_forward_length", c.FeedForward)
	m.count("llama.attention.head_count", c.Heads)
	m.count("llama.attention.head_count_kv", c.KeyHeads)
	m.float("llama.attention.layer_norm_rms_epsilon", c.Epsilon)
	m.float("llama.rope.freq_base", c.RopeBase)
	m.text("tokenizer.chat_template", c.ChatTemplate)
	m.text("tokenizer.ggml.model", "gpt2")
	m.text("tokenizer.ggml.pre", "smollm")
	m.texts("tokenizer.ggml.tokens", tokens)
	m.integers("tokenizer.ggml.token_type", kinds)
	m.texts("tokenizer.ggml.merges", t.Model.Merges)
	m.count("tokenizer.ggml.bos_token_id", c.Begin)
	m.count("tokenizer.ggml.eos_token_id", c.End)
	return m
}
