package journal

import (
	"cmp"
	"slices"
)

// Lookup finds a table's rows by an indexed column that never changes, such as
// their user, with one query for the whole batch. Groups should be small.
type Lookup[V comparable, K cmp.Ordered, S any] struct {
	table  *Table[K, S]
	column string
	of     func(*S) V
}

type groups[V comparable, K cmp.Ordered, S any] struct {
	members map[V][]*entry[K, S]
	loaded  map[V]bool // false while only wanted
	wanted  []V
}

// NewLookup declares a lookup; of gives what the column holds.
func NewLookup[V comparable, K cmp.Ordered, S any](t *Table[K, S], column string, of func(*S) V) *Lookup[V, K, S] {
	l := &Lookup[V, K, S]{table: t, column: column, of: of}
	t.lookups = append(t.lookups, l.join)
	return l
}

func (l *Lookup[V, K, S]) in(tx *Tx) *groups[V, K, S] {
	g, ok := tx.tables[l].(*groups[V, K, S])
	if !ok {
		g = &groups[V, K, S]{members: map[V][]*entry[K, S]{}, loaded: map[V]bool{}}
		tx.tables[l], tx.loaders = g, append(tx.loaders, func() *load { return l.loader(tx, g) })
	}
	return g
}

func (l *Lookup[V, K, S]) join(tx *Tx, e *entry[K, S]) {
	g, value := l.in(tx), l.of(e.state)
	at, present := slices.BinarySearchFunc(g.members[value], e.key, func(m *entry[K, S], key K) int { return cmp.Compare(m.key, key) })
	if !present {
		g.members[value] = slices.Insert(g.members[value], at, e)
	}
}

// Want has a group loaded with the batch's next read of this lookup.
func (l *Lookup[V, K, S]) Want(tx *Tx, value V) {
	g := l.in(tx)
	if _, known := g.loaded[value]; !known {
		g.loaded[value], g.wanted = false, append(g.wanted, value)
	}
}

func (l *Lookup[V, K, S]) loader(tx *Tx, g *groups[V, K, S]) *load {
	wanted := g.wanted
	if g.wanted = nil; len(wanted) == 0 {
		return nil
	}
	return loadWhere(l.table.in(tx), l.column, wanted, func(entries []*entry[K, S]) {
		for _, e := range entries {
			if e.state != nil {
				l.join(tx, e)
			}
		}
		for _, value := range wanted {
			g.loaded[value] = true
		}
	})
}

// All returns the rows that have the value, in the order of their keys.
func (l *Lookup[V, K, S]) All(tx *Tx, value V) []*S {
	g, rows := l.in(tx), l.table.in(tx)
	rows.load() // a change that is still waiting may add or remove a member
	if !g.loaded[value] {
		l.Want(tx, value)
		tx.fetch()
	}
	return statesOf(g.members[value])
}

func statesOf[K cmp.Ordered, S any](entries []*entry[K, S]) (states []*S) {
	for _, e := range entries {
		if e.state != nil {
			states = append(states, e.state)
		}
	}
	return states
}
