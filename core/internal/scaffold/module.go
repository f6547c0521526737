package scaffold

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// sdkModules returns the modules whose packages the sdk imports, directly or
// not. The rest of emaildrop's go.mod is no concern of a plugin.
func sdkModules() []string {
	return []string{
		"code.dny.dev/ssrf",
		"github.com/fatih/color",
		"github.com/golang/protobuf",
		"github.com/hashicorp/go-hclog",
		"github.com/hashicorp/go-plugin",
		"github.com/hashicorp/yamux",
		"github.com/mattn/go-colorable",
		"github.com/mattn/go-isatty",
		"github.com/oklog/run",
		"golang.org/x/net",
		"golang.org/x/sys",
		"golang.org/x/text",
		"google.golang.org/genproto/googleapis/rpc",
		"google.golang.org/grpc",
		"google.golang.org/protobuf",
	}
}

// addModules writes a go.mod for the plugin and one for its copy of the sdk,
// at the versions that emaildrop itself was built with.
func (f files) addModules(name string, source fs.FS) error {
	text, err := fs.ReadFile(source, "go.mod")
	if err != nil {
		return err
	}
	ours, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		return err
	}
	var required strings.Builder
	for _, r := range ours.Require {
		if slices.Contains(sdkModules(), r.Mod.Path) {
			fmt.Fprintf(&required, "\t%s %s // indirect\n", r.Mod.Path, r.Mod.Version)
		}
	}
	f[sdkDir+"/go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n\nrequire (\n%s)\n", ours.Module.Mod.Path, ours.Go.Version, &required)
	f["go.mod"] = fmt.Appendf(nil, pluginModule, name, ours.Go.Version, ours.Module.Mod.Path, sdkDir, &required)
	f["go.sum"], err = fs.ReadFile(source, "go.sum")
	return err
}

const pluginModule = `module emaildrop-plugin-%s

go %s

require %s v0.0.0

// The sdk is not published, so this module carries a copy.
replace %[3]s => ./%s

require (
%s)
`
