package journal

import (
	"cmp"
	"fmt"

	"github.com/shopbell/shopbell/platform/database"
)

// Table is a projection that holds one state S for each key K. The state is
// stored as JSON, beside the few columns that queries choose and sort by.
//
// Decisions read it with Get. Only Schema.Project changes it.
type Table[K cmp.Ordered, S any] struct {
	sql     *database.Table
	values  func(*S) []any
	lookups []func(*Tx, *entry[K, S])
}

// NewTable declares a table. Row gives a state's columns as a bun model whose
// first field is the key; see database.Describe for their types.
func NewTable[K cmp.Ordered, S, R any](name string, row func(*S) R, indexes ...database.Index) *Table[K, S] {
	sql := database.Describe[R](name, indexes...)
	sql.Columns = append(sql.Columns, database.Column{Name: "state", Kind: database.Text})
	return &Table[K, S]{sql: sql, values: func(s *S) []any { return sql.Values(new(row(s))) }}
}

// Describe implements Projection.
func (t *Table[K, S]) Describe() *database.Table { return t.sql }

// Want has a row loaded with the batch's next read of this table.
func (t *Table[K, S]) Want(tx *Tx, key K) { t.in(tx).entry(key) }

// Get returns a row's state, or nil. The caller must not change it.
func (t *Table[K, S]) Get(tx *Tx, key K) *S {
	rows := t.in(tx)
	e := rows.entry(key)
	if !e.loaded {
		rows.load()
	}
	return e.state
}

// Insert adds a row whose key is new. It reads nothing.
func (t *Table[K, S]) Insert(tx *Tx, key K, state *S) {
	rows := t.in(tx)
	if rows.entries[key] == nil {
		rows.entries[key] = &entry[K, S]{key: key, loaded: true}
	}
	rows.change(key, func(old *S) *S {
		if old != nil {
			tx.abort(fmt.Errorf("%s already has %v", t.sql.Name, key))
		}
		return state
	})
}

// Change alters a row that exists. If the row is not loaded yet, fn waits until
// it is, which lets a replay load thousands at once; so fn must use nothing but
// its row and the event.
func (t *Table[K, S]) Change(tx *Tx, key K, fn func(*S)) {
	t.in(tx).change(key, func(s *S) *S {
		if s == nil {
			tx.abort(fmt.Errorf("%s has no %v", t.sql.Name, key))
		}
		fn(s)
		return s
	})
}

// Upsert is Change for a row that may not exist. Fn then gets a zero state, and
// must fill in its key.
func (t *Table[K, S]) Upsert(tx *Tx, key K, fn func(*S)) {
	t.in(tx).change(key, func(s *S) *S {
		if s == nil {
			s = new(S)
		}
		fn(s)
		return s
	})
}

// Delete removes a row if it exists.
func (t *Table[K, S]) Delete(tx *Tx, key K) {
	t.in(tx).change(key, func(*S) *S { return nil })
}
