package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

type timeColumn struct{ *time.Time }

func (c timeColumn) Scan(value any) error {
	var stored sql.NullInt64
	err := stored.Scan(value)
	if stored.Valid {
		*c.Time = time.UnixMilli(stored.Int64)
	}
	return err
}

type eventColumn struct{ *sdk.Event }

func (c eventColumn) Scan(value any) error {
	data, _ := value.([]byte)
	return c.UnmarshalBinary(data)
}

func (c eventColumn) Value() (driver.Value, error) { return c.MarshalBinary() }

type jsonColumn[T any] struct{ value *T }

func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

func (c jsonColumn[T]) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), c.value)
}

func (c jsonColumn[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(c.value)
	return string(data), err
}
