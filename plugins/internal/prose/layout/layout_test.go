package layout

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

func outline(text string) string {
	var b strings.Builder
	for _, m := range Split(text, 0, "") {
		fmt.Fprintf(&b, "[%v %s]", m.Forwarded, strings.TrimSpace(text[m.Subject.From:m.Subject.To]))
		lines, _ := Lines(text, m, when.NewFinder)
		for _, l := range lines {
			mark := map[[2]bool]string{{true, false}: "#", {false, true}: "-"}[[2]bool{l.Heading, l.Bullet}]
			fmt.Fprintf(&b, " %s%s..%s", mark, l.Tokens[0].Word, l.Tokens[len(l.Tokens)-1].Word)
		}
	}
	return b.String()
}

func TestStructure(t *testing.T) {
	for text, want := range map[string]string{
		"yes\n\nOn 3 May 2027, Ann\nwrote:\n> one\n> > two\nmore":                               "[false ] yes..yes more..more[false ] one..one[false ] two..two",
		"fyi\n----- Forwarded message -----\nFrom: a@b\nSubject: Hi\n\nbody":                    "[false ] fyi..fyi[true Hi] body..body",
		"ok\nVon: Ann\nGesendet: 3. Mai 2027\nBetreff: Fest\n\ntext":                            "[false ] ok..ok[false Fest] text..text",
		"----- Forwarded Message ----- From: a@bSent: May 3, 2027Subject: Hi\nbody":             "[false ][true Hi] body..body",
		"From: London\nTo: York\nDate: 3 May":                                                   "[false ] from..london to..york date..may",
		"THIS WEEK\n● one\n# Two":                                                               "[false ] #this..week -one..one #two..two",
		"We are glad to say that the concert will be held on Friday, May\n7 in the gym\nBy car": "[false ] we..gym by..car",
		"Sun\n18\nApr 2027\nEscape":                                                             "[false ] sun..2027 escape..escape",
	} {
		if got := outline(text); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}
