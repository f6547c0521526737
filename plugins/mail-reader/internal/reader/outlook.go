package reader

import "errors"

func (r *reading) readOutlook(*letter, []byte) error {
	return errors.New("it is an Outlook file, which is not supported")
}

func (r *reading) attachedOutlook(l *letter, data []byte) error { return r.readOutlook(l, data) }

func (r *reading) document(*letter, file, kind, []byte) (string, error) {
	return "", errors.New("it is a document, which is not supported")
}
