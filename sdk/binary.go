package sdk

import (
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/emaildrop/emaildrop/sdk/protocol"
)

// maxFields bounds what decoding may allocate: two bytes on the wire can ask
// for a struct of several hundred.
const maxFields = 250_000

// MarshalBinary returns c in the protocol's wire form.
func (c *Call) MarshalBinary() ([]byte, error) { return marshal(encodeCall(c)) }

// UnmarshalBinary reads the protocol's wire form.
func (c *Call) UnmarshalBinary(data []byte) error {
	var message protocol.Call
	err := unmarshal(data, &message)
	*c = *decodeCall(&message)
	return err
}

// MarshalBinary returns r in the protocol's wire form.
func (r *Result) MarshalBinary() ([]byte, error) { return marshal(encodeResult(r)) }

// UnmarshalBinary reads the protocol's wire form. It is safe on hostile input.
func (r *Result) UnmarshalBinary(data []byte) error {
	var message protocol.Result
	err := unmarshal(data, &message)
	*r = *decodeResult(&message)
	return err
}

// MarshalBinary returns e in the protocol's wire form, which every later
// version reads.
func (e *Event) MarshalBinary() ([]byte, error) { return marshal(encodeEvent(*e)) }

// UnmarshalBinary reads the protocol's wire form.
func (e *Event) UnmarshalBinary(data []byte) error {
	var message protocol.Event
	err := unmarshal(data, &message)
	*e = decodeEvent(&message)
	return err
}

// UnmarshalBinary reads the protocol's wire form. It is safe on hostile input.
func (m *Manifest) UnmarshalBinary(data []byte) error {
	var message protocol.Manifest
	err := unmarshal(data, &message)
	*m = decodeManifest(&message)
	return err
}

func marshal(message proto.Message) ([]byte, error) {
	return proto.MarshalOptions{Deterministic: true}.Marshal(message)
}

func unmarshal(data []byte, message proto.Message) error {
	if countFields(data, message.ProtoReflect().Descriptor()) > maxFields {
		return fmt.Errorf("the message has more than %d fields", maxFields)
	}
	return proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, message)
}

// countFields stops at malformed data, which is for the decoder to report.
// No message of the protocol contains itself, so the recursion is shallow.
func countFields(data []byte, message protoreflect.MessageDescriptor) (count int) {
	for len(data) > 0 && count <= maxFields {
		number, kind, length := protowire.ConsumeField(data)
		if length < 0 {
			break
		}
		count++
		field := message.Fields().ByNumber(number)
		if field != nil && field.IsPacked() && kind == protowire.BytesType {
			count += length // each byte may be a number
		}
		if field != nil && field.Message() != nil && kind == protowire.BytesType {
			_, _, tag := protowire.ConsumeTag(data)
			inner, _ := protowire.ConsumeBytes(data[tag:])
			count += countFields(inner, field.Message())
		}
		data = data[length:]
	}
	return count
}
