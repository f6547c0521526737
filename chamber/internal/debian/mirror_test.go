package debian

import (
	"strings"
	"testing"
	"testing/fstest"
)

const stanzaSources = `Types: deb
URIs: http://security.example/debian-security
Suites: trixie-security
Components: main
Signed-By: /usr/share/keyrings/debian-archive-keyring.pgp

Types: deb
URIs: http://off.example/debian
Suites: trixie
Components: main
Enabled: no

types: deb-src deb
# a comment
URIs:
 https://near.example/linux
 https://far.example/linux
Suites: stable stable-updates
Components: contrib main
Signed-By: /usr/share/keyrings/debian-archive-keyring.pgp
`

const vendorSources = `deb [arch=amd64] https://browser.example/deb/ stable main
deb https://tool.example/debian stable main
deb [signed-by=/usr/share/keyrings/vpn.gpg] https://vpn.example/debian bookworm main
deb https://containers.example/debian bookworm stable
deb http://other.example/ubuntu noble main
`

func TestChooseMirror(t *testing.T) {
	const list = "etc/apt/sources.list"
	tests := map[string]struct {
		named string
		files map[string]string
		want  string
	}{
		"no apt":       {want: defaultMirror},
		"named":        {"https://mine.example/d", map[string]string{list + ".d/a.sources": stanzaSources}, "https://mine.example/d"},
		"stanzas":      {"", map[string]string{list + ".d/a.sources": stanzaSources}, "https://near.example/linux"},
		"CRLF":         {"", map[string]string{list + ".d/a.sources": strings.ReplaceAll(stanzaSources, "\n", "\r\n")}, "https://near.example/linux"},
		"backup file":  {"", map[string]string{list + ".d/a.sources.bak": stanzaSources}, defaultMirror},
		"only vendors": {"", map[string]string{list + ".d/a.list": vendorSources}, defaultMirror},
		"one line": {"", map[string]string{list: vendorSources + `# deb http://old.example/debian bookworm main
deb cdrom:[Debian 12]/ bookworm main
deb-src http://source.example/debian bookworm main
deb [ arch=arm64 ]	http://near.example/debian/ bookworm main # near`}, "http://near.example/debian/"},
		"mirror list": {"", map[string]string{
			list:                          "deb mirror+file:///etc/apt/mirrors/debian.list bookworm main",
			"etc/apt/mirrors/debian.list": "# ours\nhttps://cloud.example/debian\tpriority:1\n",
		}, "https://cloud.example/debian"},
		"other transport": {"", map[string]string{list: "deb tor+http://hidden.example/debian bookworm main"}, defaultMirror},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			root := fstest.MapFS{}
			for path, text := range test.files {
				root[path] = &fstest.MapFile{Data: []byte(text)}
			}
			if got, err := ChooseMirror(test.named, root); err != nil || got.String() != test.want {
				t.Errorf("got %v, %v; want %s", got, err, test.want)
			}
		})
	}
}

func TestChooseMirrorRefusesABadAddress(t *testing.T) {
	for _, address := range []string{"mirror.example/debian", "file:///srv/debian", "http://"} {
		if _, err := ChooseMirror(address, fstest.MapFS{}); err == nil || !strings.Contains(err.Error(), "such as") {
			t.Errorf("%s: got %v, want an error with an example", address, err)
		}
	}
}

func FuzzAptSources(f *testing.F) {
	f.Add([]byte(stanzaSources))
	f.Add([]byte(vendorSources))
	f.Fuzz(func(t *testing.T, text []byte) {
		root := fstest.MapFS{"etc/apt/sources.list": {Data: text}, "etc/apt/sources.list.d/a.sources": {Data: text}}
		if mirror, err := ChooseMirror("", root); err != nil || mirror.Host == "" {
			t.Errorf("got %v, %v; want a mirror whatever the sources say", mirror, err)
		}
	})
}
