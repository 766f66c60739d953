package journal

import (
	"context"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// keyed is what every Table can do with a key that is text.
type keyed interface {
	// spell writes a stored key as people know it.
	spell(stored string) string
	// hold gives a transaction the row's state, and returns a way to read it back.
	hold(tx *Tx, key string, state any) (current func() any)
}

func (t *Table[K, S]) spell(stored string) string {
	if n, err := strconv.ParseInt(stored, 10, 64); err == nil && reflect.TypeFor[K]() == reflect.TypeFor[id.ID]() {
		return id.ID(n).String()
	}
	return strings.Join(id.Split(stored), "/")
}

func (t *Table[K, S]) hold(tx *Tx, text string, state any) func() any {
	var key K
	if minted, ok := any(&key).(*id.ID); ok {
		*minted = id.Parse(text)
	} else if v := reflect.ValueOf(&key).Elem(); v.Kind() == reflect.String {
		v.SetString(text)
	} else if _, err := fmt.Sscan(text, &key); err != nil {
		return func() any { return nil }
	}
	e := t.in(tx).entry(key)
	e.loaded = true
	e.state, _ = state.(*S)
	return func() any {
		if e.state == nil {
			return nil
		}
		return e.state
	}
}

// Past is what the tables held under one key at some point.
type Past struct {
	// Position is that of the last event that counts.
	Position int64 `json:"position"`
	// Rows holds a state for each table that had the key.
	Rows map[string]any `json:"rows"`
}

// AsOf projects the log in memory for one key, such as an order's or a sale's
// id, through a position and, unless it is zero, a time. A change to a row uses
// only that row and the event, so the changes to all others are never made.
func (j *Journal) AsOf(ctx context.Context, key string, through int64, until clock.Time) (Past, error) {
	past := Past{Rows: map[string]any{}}
	first, err := j.Read(ctx, Filter{Stream: key, Through: through, Limit: 1})
	if err != nil {
		return past, err
	} else if len(first) > 0 && id.Parse(key) != 0 {
		past.Position = first[0].Position - 1 // nothing earlier can know a minted id
	}
	err = j.Scan(ctx, past.Position, through, func(events []event.Event) (end error) {
		tx, current := j.newTx(ctx, nil, ""), map[string]func() any{}
		for _, p := range j.Schema.Tables {
			name := p.Describe().Name
			current[name] = p.(keyed).hold(tx, key, past.Rows[name])
		}
		err := tx.protect(func() {
			for i := range events {
				if until != 0 && events[i].At > until {
					end = errEnough
					return
				}
				j.Schema.Project(tx, &events[i])
				past.Position = events[i].Position
			}
		})
		for name, state := range current {
			if past.Rows[name] = state(); past.Rows[name] == nil {
				delete(past.Rows, name)
			}
		}
		if err != nil {
			return err
		}
		return end
	})
	return past, unlessEnough(err)
}
