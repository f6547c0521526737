package message

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	gomessage "github.com/emersion/go-message"
)

// Body returns the part's content, freed of its transfer encoding. With an
// error, it returns as much as could be decoded.
func (p *Part) Body() ([]byte, error) {
	switch p.encoding() {
	case "", "7bit", "8bit", "binary":
		return p.body, nil
	}
	content := bytes.NewBuffer(make([]byte, 0, p.Size()+bytes.MinRead))
	decoder, err := p.decoder()
	if _, failure := content.ReadFrom(decoder); failure != nil {
		err = failure
	}
	if err != nil {
		err = fmt.Errorf("its transfer encoding is damaged or unknown (%w)", err)
	}
	return content.Bytes(), err
}

// Head returns the start of the content, enough to tell what kind of file it is.
func (p *Part) Head() []byte {
	const enough = 2048
	decoder, _ := p.decoder() // Body reports what is wrong
	head, _ := io.ReadAll(io.LimitReader(decoder, enough))
	return head
}

// Size estimates the content's length without decoding it.
func (p *Part) Size() int {
	if p.encoding() == "base64" {
		return len(p.body) / 4 * 3
	}
	return len(p.body)
}

func (p *Part) encoding() string {
	name := strings.ToLower(strings.Trim(p.Header.Get("Content-Transfer-Encoding"), `"; `))
	return strings.Replace(name, "-bit", "bit", 1)
}

// decoder reads the content. If the encoding is unknown, it reads the body as it is.
func (p *Part) decoder() (io.Reader, error) {
	// Told the type as well, the library would decode the charset of some parts.
	var header gomessage.Header
	header.Set("Content-Transfer-Encoding", p.encoding())
	// Bulk mailers write quoted-printable lines of any length, and a line must fit the buffer.
	longest := 0
	if p.encoding() == "quoted-printable" {
		for line := range bytes.Lines(p.body) {
			longest = max(longest, len(line)+1)
		}
	}
	entity, err := gomessage.New(header, bufio.NewReaderSize(bytes.NewReader(p.body), longest))
	return entity.Body, err
}
