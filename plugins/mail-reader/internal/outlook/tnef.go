package outlook

import "errors"

// The attributes of MS-OXTNEF, 2.1.3.3, without their types.
const (
	attSubject        = 0x8004
	attClass          = 0x8008
	attBody           = 0x800c
	attAttachData     = 0x800f
	attAttachTitle    = 0x8010
	attAttachStart    = 0x9002
	attProperties     = 0x9003
	attAttachProperty = 0x9005
	attCodePage       = 0x9007
)

const maxAttachments = 2000

func parseTNEF(data []byte) (*Item, error) {
	item := &Item{properties: properties{}}
	var attached []properties
	current := properties{}
	c := cursor{data: data}
	c.take(6) // the signature and a key
	const smallestAttribute = 11
	for len(c.data) >= smallestAttribute {
		_, attribute, _ := c.take(1), c.uint16(), c.uint16()
		content := c.take(c.uint32())
		c.take(2) // a checksum, which Outlook itself gets wrong
		switch attribute {
		case attCodePage:
			item.codePage = (&cursor{data: content}).uint32()
		case attClass:
			item.properties[tagClass] = value{typeString, content}
		case attSubject:
			item.properties[tagSubject] = value{typeString, content}
		case attBody:
			item.properties[tagBody] = value{typeString, content}
		case attProperties:
			c.short = c.short || !item.properties.readList(content)
		case attAttachStart:
			current = properties{}
			if attached = append(attached, current); len(attached) > maxAttachments {
				return nil, errors.New("it has more than 2000 attachments, which is the limit")
			}
		case attAttachTitle:
			current[tagFilename] = value{typeString, content}
		case attAttachData:
			current[tagAttachmentData] = value{typeBinary, content}
		case attAttachProperty:
			c.short = c.short || !current.readList(content)
		}
	}
	if c.short || len(item.properties) == 0 {
		return nil, errCutShort
	}
	for _, p := range attached {
		item.attach(p, tnefAttachment(p[tagAttachmentData]))
	}
	return item, nil
}

func tnefAttachment(content value) Attachment {
	const guid = 16 // of the interface, before an object
	data := content.data
	if content.kind == typeObject && len(data) > guid && IsTNEF(data[guid:]) {
		return Attachment{Open: func() (*Item, error) { return parseTNEF(data[guid:]) }}
	}
	return Attachment{Size: len(data), Head: data[:min(len(data), headSize)], Load: func() []byte { return data }}
}

// readList adds a list of MAPI properties (MS-OXTNEF, 2.1.3.4), and reports whether it was whole.
func (p properties) readList(data []byte) bool {
	c := cursor{data: data}
	padded := func(size int) []byte {
		field := c.take(size)
		c.take(min(-size&3, len(c.data)))
		return field
	}
	for count := c.uint32(); count > 0 && !c.short; count-- {
		kind, tag := c.uint16(), id(c.uint16())
		if tag >= firstNamed {
			guid, byName, number := c.take(16), c.uint32() != 0, c.uint32()
			if tag = namedID(guid, number); byName {
				tag = 0
				padded(number)
			}
		}
		size, values := fixedSize(kind&^typeList), 1
		if size == 0 || kind&typeList != 0 {
			values = c.uint32()
		}
		for ; values > 0 && !c.short; values-- {
			if size > 0 {
				p[tag] = value{kind, c.take(size)}
			} else {
				p[tag] = value{kind, padded(c.uint32())}
			}
		}
	}
	return !c.short
}

// fixedSize returns zero for a type whose values state their own size.
func fixedSize(kind int) int {
	switch kind {
	case typeObject, typeString, typeUnicode, typeBinary:
		return 0
	case 0x05, 0x06, 0x07, 0x14, 0x40: // doubles, 64-bit integers, times
		return 8
	case 0x48: // a GUID
		return 16
	}
	return 4
}
