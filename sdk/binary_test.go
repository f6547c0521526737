package sdk_test

import (
	"bytes"
	"encoding"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/emaildrop/emaildrop/sdk"
)

// fill sets all that it finds in v by reflection, so that a field which is
// added to a type but not to the protocol fails the test.
func fill(t *testing.T, random *rand.Rand, v reflect.Value) {
	t.Helper()
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(random.Int64N(1<<34)-1<<33, random.Int64N(1e9)).UTC()))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, random, field)
		}
	case v.Kind() == reflect.Slice:
		if n := random.IntN(3); n > 0 {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			fill(t, random, v.Index(i))
		}
	case v.Kind() == reflect.String:
		v.SetString("é\n" + strconv.Itoa(random.Int()))
	case v.Kind() == reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(int64(int32(random.Uint32())))
	case v.CanFloat():
		v.SetFloat(random.Float64())
	case v.CanUint():
		v.SetUint(random.Uint64N(256))
	default:
		t.Fatalf("cannot fill a %s", v.Type())
	}
}

type message interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func transmit(t *testing.T, from, to message) {
	t.Helper()
	data, err := from.MarshalBinary()
	if err == nil {
		err = to.UnmarshalBinary(data)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryFieldSurvivesTheWire(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, kind := range []reflect.Type{reflect.TypeFor[sdk.Call](), reflect.TypeFor[sdk.Result](), reflect.TypeFor[sdk.Event]()} {
		for round := range 100 {
			sent, received := reflect.New(kind), reflect.New(kind)
			if round > 0 { // the zero value too
				fill(t, random, sent.Elem())
			}
			transmit(t, sent.Interface().(message), received.Interface().(message))
			if diff := cmp.Diff(sent.Interface(), received.Interface(), cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("%s changed:\n%s", kind, diff)
			}
		}
	}
}

func TestWireKeepsTheSendersOffsetAndMendsOnlyText(t *testing.T) {
	sent := time.Date(2026, time.March, 1, 23, 30, 0, 0, time.FixedZone("", 5*3600+45*60))
	var got sdk.Result
	transmit(t, &sdk.Result{Text: "\xff", Mail: sdk.Mail{Subject: "a\xffb", Sent: sent}}, &got)
	if got.Mail.Sent.Format(time.RFC3339) != "2026-03-01T23:30:00+05:45" || got.Mail.Subject != "a\uFFFDb" || got.Text != "\xff" {
		t.Errorf("got %+v", got)
	}
}

func TestFieldCountIsBounded(t *testing.T) {
	empty, err := (&sdk.Result{Events: []sdk.Event{{}}}).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	var result sdk.Result
	if err := result.UnmarshalBinary(bytes.Repeat(empty, 1000)); err != nil || len(result.Events) != 1000 {
		t.Errorf("below the bound: got %d events and %v", len(result.Events), err)
	}

	note, _ := (&sdk.Event{Notes: []string{""}}).MarshalBinary()
	_, _, tag := protowire.ConsumeTag(empty)
	for name, data := range map[string][]byte{
		"events":             bytes.Repeat(empty, 250_001),
		"notes in one event": protowire.AppendBytes(bytes.Clone(empty[:tag]), bytes.Repeat(note, 250_000)),
	} {
		if err := result.UnmarshalBinary(data); err == nil || !strings.Contains(err.Error(), "250000 fields") || result.Events != nil {
			t.Errorf("too many %s: got %d events and %v", name, len(result.Events), err)
		}
	}
}

func FuzzResult(f *testing.F) {
	start := sdk.Time{Wall: time.Unix(1e9, 0), Zone: sdk.Zone{Rules: []sdk.ZoneRule{{Month: time.March, Week: -1, To: 3600}}}}
	seed, _ := (&sdk.Result{Text: "a", Events: []sdk.Event{{Title: "b", Start: start}}, Mail: sdk.Mail{Sent: time.Unix(1e9, 0)}}).MarshalBinary()
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second, third sdk.Result
		if first.UnmarshalBinary(data) != nil {
			return
		}
		for _, event := range first.Events {
			event.Start.Instant() // must not panic, whatever the rules
		}
		transmit(t, &first, &second)
		transmit(t, &second, &third)
		if diff := cmp.Diff(second, third, cmpopts.EquateNaNs()); diff != "" {
			t.Errorf("the result does not settle:\n%s", diff)
		}
	})
}
