package visible

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

type layoutCase struct{ name, html, want string }

var layouts = []layoutCase{
	{"blocks", "<p>one\n two</p><div>a</div><div>b<br>c</div><div><br></div>d", "one two\n\na\nb\nc\n\nd"},
	{"a line of one no-break space", "<div>a</div><div>&nbsp;</div><div>&nbsp;b</div><div> </div>c", "a\n\nb\nc"},
	{"headings", "<h2>Fair</h2><p><b>Friday</b>:</p><p><b>When:</b> noon</p>", "# Fair\n\n# Friday:\n\nWhen: noon"},
	{"a list in a list", "<ul><li>a<ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"},
	{"lists", "<ul><li>a<li><p>b</p></ul><p class=MsoNormal>·&nbsp; c<p class=MsoNormal>d", "- a\n- b\n\n- c\nd"},
	{"invisible characters", "Ma&shy;y&nbsp;&zwnj;3\u202e", "May 3"},
	{"preformatted", "<pre>a  b\nc</pre>", "a  b\nc"},
	{"data table", "<table><tr><th>Day<th>Time<th>What<tr><td rowspan=2>Sat<td><td><p>Fair</p><tr><td>3<td>Talk<br>Hall</table>",
		"Day | Time | What\nSat |  | Fair\nSat | 3 | Talk, Hall"},
	{"a date set as a badge", "<table><tr><td>Sun<br>18<br>April<td>Fair</table>", "Sun 18 April | Fair"},
	{"layout table", "<table><tr><td><h3>A</h3><p>a</p><td><p>b</p><tr><td> <td>c<td></table>", "# A\n\na\n\nb\n\nc"},
	{"data within layout", "<table><tr><td><table><tr><td>Date<td>May 3</table><td>side</table>", "Date | May 3\n\nside"},
	{"a table of bullets", "<table><tr><td>•<td>a<tr><td>•<td>b</table>", "- a\n- b"},
	{"reply", "ok<div class=gmail_quote>Al wrote:<blockquote class=gmail_quote>a<blockquote type=cite>b</blockquote></blockquote></div>",
		"ok\nAl wrote:\n\n> a\n>\n> > b"},
	{"an indent is no quote", "<blockquote>May 3</blockquote>", "May 3"},
	{"links", `<a href="https://x.example/">Shop</a> <a href="https://us02web.zoom.us/j/1">Join</a> <a href="https://zoom.us.x.example/j/1">No</a>`,
		"Shop Join <https://us02web.zoom.us/j/1> No"},
	{"a link that invitations know too", `<a href="https://join.skype.com/abc">Join</a>`, "Join <https://join.skype.com/abc>"},
	{"a link that shows itself", `<a href="https://meet.google.com/a-b">https://meet.google.com/a-b</a>`, "https://meet.google.com/a-b"},
}

func TestLayout(t *testing.T) {
	for _, c := range layouts {
		if page, err := HTML(c.html); err != nil || page.Text != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, page.Text, err, c.want)
		}
	}
}

var hidden = []string{
	`<div style="DISPLAY: none !important; display: block">x</div>`,
	`<div style="color;display:/* ; */none">x</div>`,
	`<style><!-- @import "a"; a[title="}"] { top: 0 } p[class=a] > i + b { display: none } --></style><p class=a><i></i><b>x</b></p>`,
	`<p hidden>x</p>`,
	`<span style="font-size:0"><i>x</i></span>`,
	`<span style="font:1px/1px Arial">x</span>`,
	`<span style="visibility:hidden">x</span>`,
	`<span style="opacity:0">x</span>`,
	`<div style="max-height:0;overflow:hidden">x</div>`,
	`<div style="position:absolute;left:-9999px">x</div>`,
	`<font color="#FFFFFE">x</font>`,
	`<span style="color:rgba(0,0,0,0)">x</span>`,
	`<table bgcolor="#123"><tr><td style="color:rgb(17,34,51)">x</table>`,
	`<style>/* } */ div .Note, #a { display: none }</style><div><p class="b Note">x</p></div><p id=a>x</p>`,
	`<s>x</s><span style="text-decoration:line-through">x</span>`,
	`<!-- x --><script>x</script><title>x</title><template>x</template>`,
}

func TestHiddenTextIsLeftOut(t *testing.T) {
	for _, source := range hidden {
		if page, err := HTML("seen" + source); err != nil || page.Text != "seen" {
			t.Errorf("%s: got %q, %v", source, page.Text, err)
		}
	}
}

func TestTextThatOnlySeemsHiddenIsKept(t *testing.T) {
	for _, source := range []string{
		`<div style="font-size:0"><div style="font-size:14px">seen</div></div>`,
		`<div style="background:navy;color:#fff">seen</div>`,
		`<div style="background:url(a.png);color:#fff">seen</div>`,
		`<div style="background-image:url(a.png);background-color:#fff;color:#fff">seen</div>`,
		`<style>.dark { background: #000 }</style><div class=dark><p style="color:white">seen</p></div>`,
		`<style>td[class=dark] { background: #000 }</style><table><td class=dark style="color:white">seen</table>`,
		`<style>@media (max-width: 600px) { p { color: red } .wide { display: none } }</style><p class=wide>seen</p>`,
		`<style>.menu p { display: none }</style><p>seen</p>`,
		`<style>p { display: none } .on { display: block }</style><p class=on>seen</p>`,
		`<div style="height:0;mso-hide:all" aria-hidden=true>seen</div>`,
	} {
		if page, err := HTML(source); err != nil || page.Text != "seen" {
			t.Errorf("%s: got %q, %v", source, page.Text, err)
		}
	}
}

func TestPlain(t *testing.T) {
	got := Plain("\r\nMa\u0308rz\u00a03\u200b \r\r\n\x1b[0m\tb\rc\n-- \nAl\n\n")
	if want := "März 3\n        b\nc\n-- \nAl"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnflow(t *testing.T) {
	if got, want := Unflow("on May \r\n 3\r\n> a \r\n> b \r\n>> c\r\n-- \r\nAl", false), "on May 3\n> a b \n>> c\n-- \nAl\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Unflow("Sep \ntember", true); got != "September\n" {
		t.Errorf("with DelSp, got %q", got)
	}
}

func FuzzVisible(f *testing.F) {
	for _, c := range layouts {
		f.Add(c.html)
	}
	for _, source := range hidden {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		page, _ := HTML(source)
		for _, text := range []string{page.Text, Plain(Unflow(source, true))} {
			if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf) }) {
				t.Errorf("unclean text %q", text)
			}
		}
	})
}
