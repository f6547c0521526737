package wizard

import (
	"fmt"
	"net/netip"
	"strings"
)

// A Model is a language model's server on the user's own machine or network.
type Model struct {
	Address netip.AddrPort
	// Name is empty for a server that has one model.
	Name string
}

// modelPorts are where each server listens unless told otherwise.
var modelPorts = map[string]uint16{"llama.cpp": 8080, "ollama": ollamaPort, "lmstudio": 1234}

const ollamaPort = 11434

func (i *interview) model() *Model {
	i.tell("", "A language model that you run can take a second look where the reader is unsure. Its server is then",
		"sent text of those mails, and what it finds waits for you. A small one brings no gain: see docs/model.md.")
	m := ask(i, "Its server (llama.cpp, ollama, lmstudio, or an address and port)", "none", parseModel)
	switch {
	case m == nil:
	case m.Address.Port() == ollamaPort:
		m.Name = ask(i, "The model's name, as `ollama list` shows it", "", verbatim)
	default:
		m.Name = ask(i, "The model's name, if the server has several", "none", optional)
	}
	return m
}

func parseModel(text string) (*Model, error) {
	if text, _ = optional(strings.ToLower(text)); text == "" {
		return nil, nil
	}
	if port, known := modelPorts[text]; known {
		text = fmt.Sprint("127.0.0.1:", port)
	}
	address, err := netip.ParseAddrPort(strings.Replace(text, "localhost:", "127.0.0.1:", 1))
	if err != nil || !isLocal(address.Addr()) || address.Port() == 0 {
		return nil, fmt.Errorf("%q is none of those servers, nor an address on your own network such as 192.168.1.20:8080", text)
	}
	return &Model{Address: address}, nil
}
