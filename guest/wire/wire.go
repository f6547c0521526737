// Package wire is the protocol between a chamber's guest and the host.
//
// The two share one byte stream. On it the guest sends [Greeting], the host
// sends [Hello], and the guest answers with a [Reply]. From then on the stream
// carries a [Session] of many streams. One that the host opens begins with
// [Run], [Dial] or [Clock]. One that the guest opens leads to the broker.
//
// The package serves emaildrop's own two ends, which are built together, and
// changes with them.
package wire

import "time"

// Version changes whenever the two ends would misunderstand each other.
const Version = 1

// What the host and the guest agree on before they can talk.
const (
	// Init is the guest's own path, in the initial RAM disk and in the root.
	Init = "/init"
	// ModuleDir holds, in the initial RAM disk, modules to load in name order.
	ModuleDir = "/modules"
	// PreloadList names, a line each, the files that a machine reads before it is saved.
	PreloadList = "/etc/preload-list"
	// Scratch is the one folder to which a command can write.
	Scratch = "/scratch"
	// ScratchSize is how many bytes Scratch holds.
	ScratchSize = 32 << 20
	// User is the user and group id of commands.
	User = 1000
	// MaxTasks is how many processes and threads the commands may have in all.
	MaxTasks = 128

	// PortOption names, on the kernel command line, the vsock port to dial.
	PortOption = "emaildrop.port"
	// Port is the value that the host gives to PortOption.
	Port = 1024
	// TemplateOption tells the guest that it is booted to be saved.
	TemplateOption = "emaildrop.template"
	// TemplateReady is what such a guest then prints on its console.
	TemplateReady = "emaildrop: ready to be saved"
	// SandboxArg tells the guest that it is in a sandbox, with the stream as descriptor 3.
	SandboxArg = "sandbox"
)

// Greeting shows that the guest is up.
type Greeting struct{ Version int64 }

// Hello is the host's first message. Guests restored from one snapshot are
// alike until they have taken it.
type Hello struct {
	Entropy []byte
	Time    time.Time
	// Memory is how many bytes the commands may use.
	Memory int64
	Egress bool
}

// Reply answers [Hello], [Dial] and [Clock]. Error is empty if all went well.
type Reply struct{ Error string }

// Run starts a command. The rest of what the host sends is its standard input.
// The guest sends [Stdout] and [Stderr], then [Exit].
type Run struct {
	Argv, Env []string
	Trace     string
}

// Stdout is a piece of a command's standard output.
type Stdout struct{ Data []byte }

// Stderr is a piece of a command's standard error.
type Stderr struct{ Data []byte }

// Exit ends a command, with its status as a shell gives it.
type Exit struct {
	Status int64
	Limit  Limit
}

// A Limit is what a command ran into.
type Limit int64

// The limits that the guest watches.
const (
	NoLimit Limit = iota
	MemoryLimit
	TaskLimit
)

// Dial joins the stream, after a [Reply], to a unix socket in the guest.
type Dial struct{ Path string }

// Clock sets the guest's clock.
type Clock struct{ Time time.Time }
