package outlook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/richardlehane/mscfb"
)

// A storage is a folder of the compound file.
type storage struct {
	streams  map[string]*mscfb.File
	children map[string]*storage
	// attachments lists the children that are attachments, in order.
	attachments []*storage
}

func newStorage() *storage {
	return &storage{streams: map[string]*mscfb.File{}, children: map[string]*storage{}}
}

type msgFile struct {
	// names maps the file's numbers for named properties to ours.
	names map[id]id
	// unread starts as the file's size. Streams can be made to share their
	// sectors, so it is all that bounds their sum.
	unread int
}

const propertyStream = "__properties_version1.0"

func parseMSG(data []byte) (*Item, error) {
	compound, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", errCutShort, err)
	}
	root := newStorage()
	for _, entry := range compound.File[1:] {
		folder := root
		for _, name := range entry.Path {
			if folder.children[name] == nil {
				folder.children[name] = newStorage()
				if strings.HasPrefix(name, "__attach") {
					folder.attachments = append(folder.attachments, folder.children[name])
				}
			}
			folder = folder.children[name]
		}
		folder.streams[entry.Name] = entry
	}
	if root.streams[propertyStream] == nil {
		return nil, errors.New("it is an old or protected Office file, not an Outlook message; save it as PDF")
	}
	m := &msgFile{unread: len(data)}
	m.readNames(root.children["__nameid_version1.0"])
	return m.item(root, 32)
}

// readNames follows MS-OXMSG, 2.2.3.
func (m *msgFile) readNames(folder *storage) {
	if folder == nil {
		return
	}
	m.names = map[id]id{}
	guids, _ := m.read(folder.streams["__substg1.0_00020102"], nil, m.unread)
	entries, _ := m.read(folder.streams["__substg1.0_00030102"], nil, m.unread)
	for c := (cursor{data: entries}); len(c.data) >= 8; {
		number, set, index := c.uint32(), c.uint16(), c.uint16()
		if at := (set>>1 - 3) * 16; set&1 == 0 && at >= 0 && at+16 <= len(guids) {
			m.names[firstNamed+id(index)] = namedID(guids[at:at+16], number)
		}
	}
}

// item reads a message, whose property stream has a header of that size.
func (m *msgFile) item(folder *storage, header int) (*Item, error) {
	p, err := m.properties(folder, header)
	if err != nil {
		return nil, err
	}
	item := &Item{properties: p}
	for _, attached := range folder.attachments {
		p, err := m.properties(attached, 8)
		if err != nil {
			return nil, err
		}
		item.attach(p, m.attachment(attached))
	}
	return item, nil
}

func (m *msgFile) attachment(folder *storage) (a Attachment) {
	if inner := folder.children["__substg1.0_3701000D"]; inner != nil && inner.streams[propertyStream] != nil {
		a.Open = func() (*Item, error) { return m.item(inner, 24) }
	} else if stream := folder.streams["__substg1.0_37010102"]; stream != nil {
		// A file that is cut short is for its own reader to report.
		head, _ := m.read(stream, nil, headSize)
		a.Size, a.Head = int(stream.Size), head
		a.Load = func() []byte {
			whole, _ := m.read(stream, head, int(stream.Size))
			return whole
		}
	}
	return a
}

// properties reads all but an attachment's content.
func (m *msgFile) properties(folder *storage, header int) (properties, error) {
	p := properties{}
	put := func(tag id, v value) {
		if tag >= firstNamed {
			tag = m.names[tag]
		}
		p[tag] = v
	}
	fixed, err := m.read(folder.streams[propertyStream], nil, m.unread)
	if err != nil {
		return nil, err
	}
	for c := (cursor{data: fixed[min(header, len(fixed)):]}); len(c.data) >= 16; {
		kind, tag, _, data := c.uint16(), id(c.uint16()), c.uint32(), c.take(8)
		if kind != typeString && kind != typeUnicode && kind != typeBinary {
			put(tag, value{kind, data})
		}
	}
	for name, stream := range folder.streams {
		tag, err := strconv.ParseUint(strings.TrimPrefix(name, "__substg1.0_"), 16, 32)
		if err != nil || id(tag>>16) == tagAttachmentData {
			continue
		}
		data, err := m.read(stream, nil, int(stream.Size))
		if err != nil {
			return nil, err
		}
		put(id(tag>>16), value{int(tag & 0xffff), data})
	}
	return p, nil
}

// read goes on with a stream of which data has been read, up to limit bytes in all.
func (m *msgFile) read(stream *mscfb.File, data []byte, limit int) ([]byte, error) {
	if stream == nil {
		return data, nil
	}
	size := min(int(stream.Size), limit)
	if size-len(data) > m.unread {
		return data, errCutShort
	}
	m.unread -= size - len(data)
	whole := append(make([]byte, 0, size), data...)
	for len(whole) < size {
		// In pieces: the library's time for one Read grows with the square of its size.
		count, err := io.ReadFull(stream, whole[len(whole):min(len(whole)+32<<10, size)])
		if whole = whole[:len(whole)+count]; err != nil {
			return whole, errCutShort
		}
	}
	return whole, nil
}
