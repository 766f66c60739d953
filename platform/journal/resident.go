package journal

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
)

// Resident is an index that is kept in memory, for the hottest path: an index
// on scattered values costs a database a page for each row of every commit.
//
// It finds the rows of one member, such as a buyer, within one group, such as a
// sale. A group is read whole when it is first needed, and dropped when idle.
// The table must have an index on (group, key), keys that only grow, and no deletes.
type Resident[K ~int64, S any] struct {
	table         *Table[K, S]
	group, member string
	of            func(*S) (group, member string)
}

// NewResident declares one by its two columns; of gives what they hold.
func NewResident[K ~int64, S any](t *Table[K, S], group, member string, of func(*S) (group, member string)) *Resident[K, S] {
	r := &Resident[K, S]{table: t, group: group, member: member, of: of}
	t.lookups = append(t.lookups, r.join)
	return r
}

type membership struct{ group, member string }

// attendance is what one batch knows of a Resident.
type attendance[K ~int64, S any] struct {
	rolls  *rolls
	wanted []membership
	ready  map[string]*roll // complete as of the lock
	joined map[membership][]*entry[K, S]
	added  []*entry[K, S]
}

func (r *Resident[K, S]) rolls(j *Journal) *rolls {
	held, ok := j.residents.Load(r)
	if !ok {
		held, _ = j.residents.LoadOrStore(r, newRolls(func(db bun.IDB, group string, after int64) *bun.SelectQuery {
			key := bun.Ident(r.table.sql.Key().Name)
			return database.Within(r.table.From(db), r.group, group, database.Ascending).
				ColumnExpr("?, ?", key, bun.Ident(r.member)).Where("? > ?", key, after).OrderExpr("?", key)
		}))
	}
	return held.(*rolls)
}

func (r *Resident[K, S]) in(tx *Tx) *attendance[K, S] {
	a, ok := tx.tables[r].(*attendance[K, S])
	if !ok {
		a = &attendance[K, S]{rolls: r.rolls(tx.journal), ready: map[string]*roll{}, joined: map[membership][]*entry[K, S]{}}
		tx.tables[r] = a
		tx.AfterCommit(func() {
			for _, e := range a.added {
				group, member := r.of(e.state)
				a.rolls.enter(a.ready[group], group, member, int64(e.key))
			}
		})
	}
	return a
}

func (r *Resident[K, S]) join(tx *Tx, e *entry[K, S]) {
	if tx.suffix == "" {
		a, m := r.in(tx), membership{}
		m.group, m.member = r.of(e.state)
		a.joined[m], a.added = append(a.joined[m], e), append(a.added, e)
	}
}

// Want has a member's rows loaded with the batch's next read.
func (r *Resident[K, S]) Want(tx *Tx, group, member string) {
	a := r.in(tx)
	a.wanted = append(a.wanted, membership{group, member})
}

// All returns a member's rows, in the order of their keys.
func (r *Resident[K, S]) All(tx *Tx, group, member string) (found []*S) {
	a, m := r.in(tx), membership{group, member}
	if a.ready[group] == nil {
		a.wanted = append(a.wanted, m)
	}
	for _, w := range a.wanted {
		for _, key := range r.complete(tx, a, w.group).keys(w.member) {
			r.table.Want(tx, K(key))
		}
	}
	a.wanted = nil
	for _, key := range a.ready[group].keys(member) {
		if s := r.table.Get(tx, K(key)); r.holds(s, m) {
			found = append(found, s)
		}
	}
	return append(found, statesOf(a.joined[m])...)
}

// complete reads nothing unless the group is new here, or another process has written since it was last read.
func (r *Resident[K, S]) complete(tx *Tx, a *attendance[K, S], group string) *roll {
	if a.ready[group] == nil {
		tx.begin()
		roll := a.rolls.of(group, tx.head.Epoch)
		if roll.stint != tx.journal.stints {
			// On another connection, which sees only what is committed.
			tx.Must(roll.catchUp(tx.Context(), tx.journal.DB.Reserved))
			roll.stint = tx.journal.stints
		}
		a.ready[group] = roll
	}
	return a.ready[group]
}

// Members are held as hashes, so a row may be another's.
func (r *Resident[K, S]) holds(s *S, m membership) bool {
	if s == nil {
		return false
	}
	group, member := r.of(s)
	return membership{group, member} == m
}

// Members returns a test that is true of every member that a group had before
// the call, and how many rows it keeps in memory. It may be true of others.
func (r *Resident[K, S]) Members(ctx context.Context, j *Journal, group string) (has func(member string) bool, rows int, err error) {
	roll := r.rolls(j).of(group, j.Mark().Epoch)
	err = roll.share(ctx, j.DB)
	roll.mu.Lock()
	defer roll.mu.Unlock()
	return func(member string) bool { return roll.keys(member) != nil }, roll.size, err
}

// List returns the chosen rows of a member, outside a batch.
func (r *Resident[K, S]) List(ctx context.Context, j *Journal, group, member string, narrow Narrow) ([]*S, error) {
	roll := r.rolls(j).of(group, j.Mark().Epoch)
	if err := roll.share(ctx, j.DB); err != nil {
		return nil, err
	}
	keys := roll.keys(member)
	if len(keys) == 0 {
		return nil, nil
	}
	found, err := r.table.List(ctx, j.DB, func(q *bun.SelectQuery) *bun.SelectQuery {
		return narrow(q.Where("? IN (?)", bun.Ident(r.table.sql.Key().Name), bun.List(keys)))
	})
	return slices.DeleteFunc(found, func(s *S) bool { return !r.holds(s, membership{group, member}) }), err
}
