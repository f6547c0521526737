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

// A listColumn is JSON, and empty for an empty list, which most are.
type listColumn[T any] struct{ list *[]T }

func asList[T any](list *[]T) listColumn[T] { return listColumn[T]{list} }

func (c listColumn[T]) Scan(value any) error {
	if value == "" {
		return nil
	}
	return asJSON(c.list).Scan(value)
}

func (c listColumn[T]) Value() (driver.Value, error) {
	if len(*c.list) == 0 {
		return "", nil
	}
	return asJSON(c.list).Value()
}

// A changeColumn is a Result with one change, or NULL.
type changeColumn struct{ change **sdk.Change }

func (c changeColumn) Scan(value any) error {
	data, _ := value.([]byte)
	if data == nil {
		return nil
	}
	var result sdk.Result
	err := result.UnmarshalBinary(data)
	if len(result.Changes) > 0 {
		*c.change = &result.Changes[0]
	}
	return err
}

func (c changeColumn) Value() (driver.Value, error) {
	if *c.change == nil {
		return nil, nil
	}
	return (&sdk.Result{Changes: []sdk.Change{**c.change}}).MarshalBinary()
}

// An eventsColumn is a Result with some events, or NULL.
type eventsColumn struct{ events *[]sdk.Event }

func (c eventsColumn) Scan(value any) error {
	data, _ := value.([]byte)
	if data == nil {
		return nil
	}
	var result sdk.Result
	err := result.UnmarshalBinary(data)
	*c.events = result.Events
	return err
}

func (c eventsColumn) Value() (driver.Value, error) {
	if len(*c.events) == 0 {
		return nil, nil
	}
	return (&sdk.Result{Events: *c.events}).MarshalBinary()
}
