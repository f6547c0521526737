package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/emaildrop/emaildrop/sdk/protocol"
)

type (
	file    = descriptorpb.FileDescriptorProto
	message = descriptorpb.DescriptorProto
	field   = descriptorpb.FieldDescriptorProto
)

func toolProto() *file { return protodesc.ToFileDescriptorProto(protocol.File_tool_proto) }

// The handshake's constants are in the baseline of the Go API.
func TestProtocolOnlyGrows(t *testing.T) {
	hold(t, "protocol.txt", protocolFacts(toolProto()))
}

func TestProtocolBreaksAreCaught(t *testing.T) {
	call := func(f *file) *message {
		return f.MessageType[slices.IndexFunc(f.MessageType, func(m *message) bool { return m.GetName() == "Call" })]
	}
	for name, plant := range map[string]func(*file){
		"package renamed":  func(f *file) { f.Package = new("other") },
		"service renamed":  func(f *file) { f.Service[0].Name = new("Other") },
		"method removed":   func(f *file) { f.Service[0].Method = f.Service[0].Method[1:] },
		"method streams":   func(f *file) { f.Service[0].Method[0].ServerStreaming = new(true) },
		"reply replaced":   func(f *file) { f.Service[0].Method[0].OutputType = new(".Other") },
		"field removed":    func(f *file) { call(f).Field = call(f).Field[1:] },
		"field renumbered": func(f *file) { call(f).Field[0].Number = new(int32(99)) },
		"field retyped":    func(f *file) { call(f).Field[0].Type = descriptorpb.FieldDescriptorProto_TYPE_INT64.Enum() },
		"field repeated":   func(f *file) { call(f).Field[0].Label = descriptorpb.FieldDescriptorProto_LABEL_REPEATED.Enum() },
	} {
		changed := toolProto()
		plant(changed)
		if len(missing(protocolFacts(toolProto()), protocolFacts(changed))) == 0 {
			t.Errorf("%s: not caught", name)
		}
	}

	grown := toolProto()
	call(grown).Field = append(call(grown).Field, &field{Name: new("more"), Number: new(int32(99))})
	if broken := missing(protocolFacts(toolProto()), protocolFacts(grown)); len(broken) > 0 {
		t.Errorf("a new field broke %q", broken)
	}
}

// protocolFacts returns what a plugin can rely on, a line for each.
func protocolFacts(f *file) []string {
	facts := append(typeFacts("", f.MessageType, f.EnumType), "package "+f.GetPackage())
	for _, service := range f.Service {
		for _, method := range service.Method {
			facts = append(facts, fmt.Sprintf("rpc %s.%s(%s) returns (%s)", service.GetName(), method.GetName(),
				streamed(method.GetClientStreaming(), method.GetInputType()), streamed(method.GetServerStreaming(), method.GetOutputType())))
		}
	}
	return facts
}

func typeFacts(scope string, messages []*message, enums []*descriptorpb.EnumDescriptorProto) (facts []string) {
	for _, enum := range enums {
		for _, value := range enum.Value {
			facts = append(facts, fmt.Sprintf("enum %s%s: %s = %d", scope, enum.GetName(), value.GetName(), value.GetNumber()))
		}
	}
	for _, m := range messages {
		name := scope + m.GetName()
		facts = append(facts, "message "+name)
		for _, f := range m.Field {
			facts = append(facts, fmt.Sprintf("message %s: %s %s = %d", name, fieldType(m, f), f.GetName(), f.GetNumber()))
		}
		facts = append(facts, typeFacts(name+".", m.NestedType, m.EnumType)...)
	}
	return facts
}

func fieldType(m *message, f *field) string {
	typ := f.GetTypeName()
	if typ == "" {
		typ = strings.ToLower(strings.TrimPrefix(f.GetType().String(), "TYPE_"))
	}
	switch {
	case f.GetLabel() == descriptorpb.FieldDescriptorProto_LABEL_REPEATED:
		return "repeated " + typ
	case f.OneofIndex != nil:
		return "oneof " + m.OneofDecl[f.GetOneofIndex()].GetName() + " " + typ
	}
	return typ
}

func streamed(streams bool, typ string) string {
	if streams {
		return "stream " + typ
	}
	return typ
}
