package reader

import (
	"slices"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
)

func TestOnlyLinksThatAreShownArePassedOn(t *testing.T) {
	const raw = "From: a@school.example\r\nSubject: News\r\nContent-Type: text/html\r\n\r\n" +
		`<p>Read <a href=" https://school.example/news?a=1&amp;b=2 ">the <b>full</b> letter</a> (or see https://school.example/plain).</p>` +
		`<a href="https://school.example/news?a=1&amp;b=2">again</a> <a href="webcal://school.example/all.ics"><img src="x"></a>` +
		`<a href="javascript:go('https://evil.example')">run</a> <a href="mailto:a@school.example">write</a>` +
		`<div style="display:none"><a href="https://evil.example/hidden">secret</a></div>`
	result, err := Read(t.Context(), &sdk.Call{Raw: []byte(raw), Zone: "UTC"})
	want := []sdk.Link{
		{URL: "https://school.example/news?a=1&b=2", Text: "the full letter"},
		{URL: "webcal://school.example/all.ics"},
		{URL: "https://school.example/plain"},
	}
	if err != nil || !slices.Equal(result.Links, want) {
		t.Errorf("got %+v, %v", result, err)
	}
}
