package sdk

// Bounds on the parts of one mail that are handed on. Of its links, only the first is.
const (
	MaxParts    = 10
	MaxPartData = 32 << 20 // for all of them together
)

// A Part is an attachment or a link that a tool on [HookMail] could not read.
type Part struct {
	// ID is that tool's own name for the part, by which it knows its [Document].
	ID string
	// Name is how the user knows it, such as: the attachment "flyer.jpg".
	Name string
	// Reason is what the user is told if no tool reads the part. Let it name the cure.
	// With none, the part is left out in silence.
	Reason string
	// Whole says that the part is all that was handed in, so that the mail fails if no tool reads it.
	Whole bool

	// Type is an attachment's media type, and Data its content. With neither Data
	// nor URL, the part only gives a warning.
	Type string
	Data []byte
	// Pages are those that were not read, counted from 1. None means all.
	Pages []int

	// URL is a link's http, https or webcal address. A link has no Type and no Data.
	URL string
}

// A Document is what a tool on [HookPart] made of a [Part].
type Document struct {
	// Type is a media type, which may name a charset. A document with a Type and
	// no Data says that the part was read, and holds no words.
	Type string
	// Data is any file that the mail tools read, such as text, HTML, a PDF or a calendar.
	Data []byte
	// Unsure lists the words of Data that may have been misread.
	Unsure []string

	// Part and Source are filled in by emaildrop: the ID of the part, and words
	// for [Event.FoundIn] that name it and the tool.
	Part, Source string
}
