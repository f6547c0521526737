package outlook

import (
	"encoding/binary"
	"time"
)

// An id names a property (MS-OXPROPS): a tag, or a property set plus a number in it.
type id uint32

const (
	tagClass            id = 0x001a
	tagSubject          id = 0x0037
	tagSubmitted        id = 0x0039
	tagAuthorName       id = 0x0042
	tagStart            id = 0x0060
	tagEnd              id = 0x0061
	tagAuthorAddress    id = 0x0065
	tagTopic            id = 0x0070
	tagTransportHeader  id = 0x007d
	tagSenderName       id = 0x0c1a
	tagSenderAddress    id = 0x0c1f
	tagDelivered        id = 0x0e06
	tagBareSubject      id = 0x0e1d
	tagBody             id = 0x1000
	tagRTF              id = 0x1009
	tagHTML             id = 0x1013
	tagMessageID        id = 0x1035
	tagDisplayName      id = 0x3001
	tagCreated          id = 0x3007
	tagAttachmentData   id = 0x3701
	tagFilename         id = 0x3704
	tagLongFilename     id = 0x3707
	tagMediaType        id = 0x370e
	tagContentID        id = 0x3712
	tagInternetCodePage id = 0x3fde
	tagCodePage         id = 0x3ffd
	tagSenderSMTP       id = 0x5d01
	tagAuthorSMTP       id = 0x5d02
	tagAttachmentFlags  id = 0x7ffd
	// From here on, each file has its own numbering.
	firstNamed id = 0x8000

	appointmentSet id = 1 << 16
	lidSequence       = appointmentSet | 0x8201
	lidLocation       = appointmentSet | 0x8208
	lidStart          = appointmentSet | 0x820d
	lidEnd            = appointmentSet | 0x820e
	lidAllDay         = appointmentSet | 0x8215
	lidRecurrence     = appointmentSet | 0x8216
	lidState          = appointmentSet | 0x8217
	lidReplaces       = appointmentSet | 0x8228
	lidZoneRule       = appointmentSet | 0x8233
	lidStartZone      = appointmentSet | 0x825e
	lidEndZone        = appointmentSet | 0x825f
	lidSeriesZone     = appointmentSet | 0x8260

	meetingSet     id = 2 << 16
	lidWhere          = meetingSet | 0x02
	lidGlobalID       = meetingSet | 0x03
	lidSeriesClock    = meetingSet | 0x0e
	lidChanged        = meetingSet | 0x1a
)

// namedID returns zero for a property of any other set.
func namedID(guid []byte, number int) id {
	switch {
	case number > 0xffff:
		return 0
	case string(guid) == "\x02\x20\x06\x00\x00\x00\x00\x00\xc0\x00\x00\x00\x00\x00\x00\x46":
		return appointmentSet | id(number)
	case string(guid) == "\x90\xda\xd8\x6e\x0b\x45\x1b\x10\x98\xda\x00\xaa\x00\x3f\x13\x05":
		return meetingSet | id(number)
	}
	return 0
}

// The types of value whose length varies (MS-OXCDATA, 2.11.1).
const (
	typeObject  = 0x000d
	typeString  = 0x001e
	typeUnicode = 0x001f
	typeBinary  = 0x0102
	typeList    = 0x1000
)

type value struct {
	kind int
	data []byte
}

type properties map[id]value

func (p properties) number(id id) int { return (&cursor{data: p[id].data}).uint32() }

func (p properties) flag(id id) bool { return p.number(id)&0xff != 0 }

// time reads a FILETIME. Outlook writes the year 1601 or 4501 for "none".
func (p properties) time(id id) time.Time {
	if data := p[id].data; len(data) >= 8 {
		if t := since1601(int64(binary.LittleEndian.Uint64(data) / 1e7)); t.Year() > 1601 && t.Year() < 4500 {
			return t
		}
	}
	return time.Time{}
}

func since1601(seconds int64) time.Time { return time.Unix(seconds-11_644_473_600, 0).UTC() }

// A cursor reads little-endian fields. Past the end it gives zeros and sets short.
type cursor struct {
	data  []byte
	short bool
}

func (c *cursor) take(size int) []byte {
	if size < 0 || size > len(c.data) {
		c.data, c.short = nil, true
		return nil
	}
	field := c.data[:size]
	c.data = c.data[size:]
	return field
}

func (c *cursor) uint16() int {
	if field := c.take(2); field != nil {
		return int(binary.LittleEndian.Uint16(field))
	}
	return 0
}

func (c *cursor) uint32() int { return c.uint16() | c.uint16()<<16 }

func (c *cursor) int32() int { return int(int32(c.uint32())) }
