package database

import (
	"context"
	"database/sql"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"
)

// Watcher is shown each query before it is sent, as the driver takes it.
type Watcher func(text string, args []any)

// watched rides on a pool's dialect, which is all that a Read knows of the pool.
type watched struct {
	schema.Dialect
	see Watcher
}

func (see Watcher) pool(db *sql.DB, d schema.Dialect) *bun.DB {
	if see == nil {
		return bun.NewDB(db, d)
	}
	w := watched{d, see}
	return bun.NewDB(db, w).WithQueryHook(w)
}

func show(d schema.Dialect, text string, args []any) {
	if w, ok := d.(watched); ok {
		w.see(text, args)
	}
}

// BeforeQuery shows the queries that bun sends itself.
func (w watched) BeforeQuery(ctx context.Context, e *bun.QueryEvent) context.Context {
	w.see(e.Query, nil)
	return ctx
}

// AfterQuery implements bun.QueryHook.
func (watched) AfterQuery(context.Context, *bun.QueryEvent) {}
