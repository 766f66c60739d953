package journal

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/goccy/go-json/v2"
	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
)

// rows is what one transaction knows of a table: each row is read at most once,
// and written once however often it changes.
type rows[K cmp.Ordered, S any] struct {
	*Table[K, S]
	tx      *Tx
	entries map[K]*entry[K, S]
	wanted  []*entry[K, S]
	dirty   []*entry[K, S]
}

type entry[K cmp.Ordered, S any] struct {
	key     K
	state   *S    // nil if there is no such row
	stored  []any // its columns in the database; nil if it is not there
	loaded  bool
	dirty   bool
	waiting []func(*S) *S // changes to make once it is loaded
}

func (t *Table[K, S]) in(tx *Tx) *rows[K, S] {
	r, ok := tx.tables[t].(*rows[K, S])
	if !ok {
		r = &rows[K, S]{Table: t, tx: tx, entries: map[K]*entry[K, S]{}}
		tx.tables[t], tx.loaders, tx.flushers = r, append(tx.loaders, r.loader), append(tx.flushers, r.flush)
	}
	return r
}

func (r *rows[K, S]) name() string { return r.sql.Name + r.tx.suffix }

func (r *rows[K, S]) entry(key K) *entry[K, S] {
	e := r.entries[key]
	if e == nil {
		e = &entry[K, S]{key: key}
		r.entries[key], r.wanted = e, append(r.wanted, e)
	}
	return e
}

func (r *rows[K, S]) change(key K, fn func(*S) *S) {
	e := r.entry(key)
	if !e.dirty {
		e.dirty, r.dirty = true, append(r.dirty, e)
	}
	if e.loaded {
		r.apply(e, fn)
	} else {
		e.waiting = append(e.waiting, fn)
	}
}

func (r *rows[K, S]) apply(e *entry[K, S], fn func(*S) *S) {
	absent := e.state == nil
	if e.state = fn(e.state); absent && e.state != nil {
		for _, join := range r.lookups {
			join(r.tx, e)
		}
	}
}

// load reads every row that has been asked for so far.
func (r *rows[K, S]) load() {
	if len(r.wanted) > 0 {
		r.tx.fetch()
	}
}

func (r *rows[K, S]) loader() *load {
	wanted := r.wanted
	r.wanted = nil
	var keys []K
	for _, e := range wanted {
		if !e.loaded {
			keys = append(keys, e.key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	var states []*S
	q := database.SQL("SELECT state FROM "+r.name()+" WHERE "+r.sql.Key().Name+" IN (?)", keys)
	return &load{statesInto(q, &states), func() {
		r.adopt(states)
		for _, e := range wanted {
			r.found(e, nil, nil)
		}
	}}
}

func (r *rows[K, S]) query() *bun.SelectQuery { return r.tx.journal.DB.NewSelect().Table(r.name()) }

// adopt takes in stored rows, and keeps what the transaction already knows of one over what is stored.
func (r *rows[K, S]) adopt(states []*S) []*entry[K, S] {
	entries := make([]*entry[K, S], len(states))
	for i, state := range states {
		stored := r.values(state)
		entries[i] = r.entry(reflect.ValueOf(stored[0]).Convert(reflect.TypeFor[K]()).Interface().(K))
		r.found(entries[i], state, stored)
	}
	return entries
}

func (r *rows[K, S]) found(e *entry[K, S], state *S, stored []any) {
	if e.loaded {
		return
	}
	e.loaded, e.state, e.stored = true, state, stored
	for _, fn := range e.waiting {
		r.apply(e, fn)
	}
	e.waiting = nil
}

func (r *rows[K, S]) flush() {
	var inserts, updates [][]any
	var deletes []K
	last := len(r.sql.Columns) - 1
	changed := make([]bool, last)
	for _, e := range r.dirty {
		if !e.loaded {
			r.load()
		}
		before := e.stored
		e.dirty, e.stored = false, nil
		if e.state == nil {
			if before != nil {
				deletes = append(deletes, e.key)
			}
			continue
		}
		var state strings.Builder
		if err := json.MarshalWrite(&state, e.state, json.Deterministic(true)); err != nil {
			r.tx.abort(err)
		}
		e.stored = r.values(e.state)
		e.stored[last] = state.String()
		if before == nil {
			inserts = append(inserts, e.stored)
			continue
		}
		updates = append(updates, e.stored)
		for i := range changed {
			changed[i] = changed[i] || before[i] != e.stored[i]
		}
	}
	r.dirty = nil

	columns := []string{"state"}
	for i, c := range r.sql.Columns[:last] {
		if changed[i] {
			columns = append(columns, c.Name)
		}
	}
	r.write(inserts, nil)
	r.write(updates, columns)
	if len(deletes) > 0 {
		_, err := r.tx.SQL().NewRaw("DELETE FROM ? WHERE ? IN (?)", bun.Ident(r.name()), bun.Ident(r.sql.Key().Name), bun.List(deletes)).Exec(r.tx.Context())
		r.tx.Must(err)
	}
}

func (r *rows[K, S]) write(values [][]any, update []string) {
	if len(values) > 0 {
		r.tx.writes = append(r.tx.writes, database.Write{Table: r.sql, Name: r.name(), Rows: values, Update: update})
		r.tx.noteDeadlines(r.sql, values)
	}
}

func statesOf[K cmp.Ordered, S any](entries []*entry[K, S]) (states []*S) {
	for _, e := range entries {
		if e.state != nil {
			states = append(states, e.state)
		}
	}
	return states
}
