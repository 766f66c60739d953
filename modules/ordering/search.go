package ordering

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

const rowsAtOnce = 500

// byTime is an index that gives one filter's matches in a period, already in order.
func byTime(filter ...string) database.Index { return append(filter, "at", "id") }

// Period is embedded in the input of a list.
type Period struct {
	From time.Time `query:"from" doc:"From this time on."`
	To   time.Time `query:"to" doc:"Before this time."`
}

func (p Period) check() error {
	if !p.To.IsZero() && p.To.Before(p.From) {
		return problem.Invalid("query.to", "expected a time that is not before from")
	}
	return nil
}

// place is where a row stands in a list.
type place struct {
	at clock.Time
	id int64
}

// search lists the matches in a table, newest first.
type search[K ~int64, S any] struct {
	db      bun.IDB
	table   *journal.Table[K, S]
	period  Period
	narrow  journal.Narrow
	placeOf func(*S) place
}

func (s search[K, S]) after(last place, limit int) journal.Narrow {
	return func(q *bun.SelectQuery) *bun.SelectQuery {
		if from := s.period.From; !from.IsZero() {
			q.Where("at >= ?", from.UnixMicro())
		}
		// Given two upper bounds, SQLite may start every page from the looser.
		if to := s.period.To; !to.IsZero() && (last.id == 0 || to.UnixMicro() <= int64(last.at)) {
			q.Where("at < ?", to.UnixMicro())
		} else if last.id != 0 {
			database.Before(q, "at", "id", int64(last.at), last.id) // the rows of a commit share a time
		}
		return s.narrow(q).OrderExpr("at DESC, id DESC").Limit(int64(limit))
	}
}

// each visits every match. It holds no transaction and few rows, however many there are or however slow visit is.
func (s search[K, S]) each(ctx context.Context, visit func(*S) error) error {
	for last := (place{}); ; {
		rows, err := s.table.List(ctx, s.db, s.after(last, rowsAtOnce))
		if err != nil {
			return err
		}
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
		if len(rows) < rowsAtOnce {
			return nil
		}
		last = s.placeOf(rows[len(rows)-1])
	}
}

func pageOf[K ~int64, S, T any](ctx context.Context, s search[K, S], paging web.Paging, show func(*S) T) (page web.Page[T], err error) {
	last := place{id: paging.Cursor.Last}
	if last.id != 0 {
		err := s.table.From(s.db).Column("at").Where("id = ?", last.id).Scan(ctx, &last.at)
		if errors.Is(err, sql.ErrNoRows) {
			return page, problem.Invalid("query.cursor", "not a cursor of this list")
		} else if err != nil {
			return page, err
		}
	}
	rows, err := s.table.List(ctx, s.db, s.after(last, paging.Limit+1))
	return web.PageOf(paging, rows, func(row *S) int64 { return s.placeOf(row).id }, show), err
}
