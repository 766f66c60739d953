package journal

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/goccy/go-json/v2"
	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
)

// Narrow adds conditions, an order and a limit to a query. Compare boolean
// columns with 1 or 0.
type Narrow = func(*bun.SelectQuery) *bun.SelectQuery

// From starts a query of the table's columns, outside a batch.
func (t *Table[K, S]) From(db bun.IDB) *bun.SelectQuery { return db.NewSelect().Table(t.sql.Name) }

// List returns the states of the chosen rows, outside a batch.
func (t *Table[K, S]) List(ctx context.Context, db bun.IDB, narrow Narrow) ([]*S, error) {
	return t.Scan(ctx, db, narrow(t.From(db)).ColumnExpr("state"))
}

// Find returns one row's state, or nil, outside a batch.
func (t *Table[K, S]) Find(ctx context.Context, db bun.IDB, key K) (*S, error) {
	states, err := t.Scan(ctx, db, database.SQL("SELECT state FROM "+t.sql.Name+" WHERE "+t.sql.Key().Name+" = ?", key))
	if len(states) == 0 {
		return nil, err
	}
	return states[0], err
}

// Query is From within a batch; hand its error to tx.Must. It costs a write of
// the table and a query for each call, where Get and Resident serve a whole batch.
func (t *Table[K, S]) Query(tx *Tx) *bun.SelectQuery {
	rows := t.in(tx)
	rows.flush()
	return rows.query().Conn(tx.SQL().Conn)
}

// Select is List within a batch, at the cost of Query.
func (t *Table[K, S]) Select(tx *Tx, narrow Narrow) []*S {
	rows := t.in(tx)
	rows.flush()
	var states []*S
	tx.fetch(statesInto(narrow(rows.query()).ColumnExpr("state"), &states))
	return statesOf(rows.adopt(states))
}

// KeyOf returns a state's key as it is stored.
func (t *Table[K, S]) KeyOf(state *S) any { return t.values(state)[0] }

// Scan returns the states that a query selects, outside a batch.
func (t *Table[K, S]) Scan(ctx context.Context, db bun.IDB, q database.Query) (states []*S, err error) {
	if err := statesInto(q, &states).Run(ctx, db); err != nil {
		return nil, err
	}
	return states, nil
}

func statesInto[S any](q database.Query, states *[]*S) database.Read {
	var data sql.RawBytes
	return database.Read{Query: q, Scan: database.Each(func() error {
		state := new(S)
		if err := json.Unmarshal(data, state); err != nil {
			return brokenError{fmt.Errorf("a row is damaged, which a replay mends: %w", err)}
		}
		*states = append(*states, state)
		return nil
	}, &data)}
}
