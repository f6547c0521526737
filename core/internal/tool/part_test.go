package tool

import (
	"slices"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
)

func TestOneLinkAndFewPartsAreHandedOn(t *testing.T) {
	parts := []sdk.Part{{URL: "file:///etc/passwd"}, {URL: "https://a.example/", Data: []byte("the mail")}, {URL: "https://b.example/"}, {Data: make([]byte, sdk.MaxPartData+1)}}
	result := sdk.Result{Parts: append(parts, slices.Repeat([]sdk.Part{{Data: []byte("x")}}, sdk.MaxParts+1)...), Document: sdk.Document{Type: "text/plain"}}
	dropped := check(sdk.Call{Hook: sdk.HookMail}, &result)
	var links, data string
	for _, part := range result.Parts {
		links, data = links+part.URL, data+string(part.Data)
	}
	if links != "https://a.example/" || len(data) != sdk.MaxParts || !slices.Equal(dropped, []string{"a document"}) {
		t.Errorf("links %q, %d bytes, dropped %q", links, len(data), dropped)
	}
}

func TestAPartToolReturnsOnlyADocument(t *testing.T) {
	result := sdk.Result{
		Document: sdk.Document{Data: []byte("x"), Part: "another", Source: "forged"},
		Events:   []sdk.Event{{}}, Parts: []sdk.Part{{URL: "https://a.example/"}},
	}
	dropped := check(sdk.Call{Hook: sdk.HookPart}, &result)
	if d := result.Document; string(d.Data)+d.Part+d.Source != "x" || !slices.Equal(dropped, []string{"events", "parts"}) {
		t.Errorf("got %+v, dropped %q", d, dropped)
	}
}
