package journal

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
)

// Difference is a live row that is not what the log gives.
type Difference struct {
	Table string
	// Key is empty if the whole table is at fault.
	Key, Detail string
}

func (d Difference) String() string { return strings.TrimSpace(d.Table+" "+d.Key) + ": " + d.Detail }

// Verify builds the tables to the side and compares them with the live ones,
// both at one position.
func (j *Journal) Verify(ctx context.Context, progress Progress, differs func(Difference)) error {
	if c, err := j.Condition(ctx); err != nil {
		return err
	} else if c.Stale != "" {
		differs(Difference{Table: j.Module, Detail: c.Stale})
		return nil
	}
	return j.alone(ctx, func() error {
		return j.withShadow(ctx, progress, func(s *shadow) error {
			// Most of the work comes first, so that the snapshot is short.
			if err := s.catchUp(ctx); err != nil {
				return err
			}
			return j.DB.Snapshot(ctx, nil, func(_ context.Context, live bun.IDB) error {
				h, err := j.readHead(ctx, live)
				if err == nil {
					err = s.advance(ctx, h.Position)
				}
				for i := 0; err == nil && i < len(j.Schema.Tables); i++ {
					err = s.compare(ctx, live, j.Schema.Tables[i], differs)
				}
				return err
			})
		})
	})
}

// compare walks both tables in the order of their keys.
func (s *shadow) compare(ctx context.Context, snapshot bun.IDB, p Projection, differs func(Difference)) error {
	t := p.Describe()
	live, built := openCursor(ctx, snapshot, t, t.Name), openCursor(ctx, s.journal.DB, t, t.Name+s.suffix)
	defer live.close()
	defer built.close()
	report := func(c *cursor, format string, args ...any) {
		differs(Difference{t.Name, p.(keyed).spell(string(c.row[0])), fmt.Sprintf(format, args...)})
	}
	for live.err == nil && built.err == nil && (live.more || built.more) {
		order := live.order(built)
		switch {
		case order < 0:
			report(live, "the row is not in the log")
		case order > 0:
			report(built, "the row is missing")
		default:
			for i, c := range t.Columns {
				if a, b := live.row[i], built.row[i]; !bytes.Equal(a, b) {
					a, b = excerpts(a, b)
					report(live, "%s has `%s` where the log gives `%s`", c.Name, a, b)
					break
				}
			}
		}
		if order <= 0 {
			live.next()
		}
		if order >= 0 {
			built.next()
		}
	}
	return errors.Join(live.err, built.err)
}

// excerpts cuts two values down to the part around their first difference.
func excerpts(a, b []byte) (_, _ []byte) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from := max(same-30, 0)
	return a[from:min(len(a), same+30)], b[from:min(len(b), same+30)]
}

type cursor struct {
	rows    *sql.Rows
	row     []sql.RawBytes
	into    []any
	numeric bool
	more    bool
	err     error
}

func openCursor(ctx context.Context, db bun.IDB, t *database.Table, name string) *cursor {
	c := &cursor{row: make([]sql.RawBytes, len(t.Columns)), numeric: t.Key().Kind == database.Integer}
	q := db.NewSelect().Table(name).OrderExpr("?", bun.Ident(t.Key().Name))
	for i, column := range t.Columns {
		q.Column(column.Name)
		c.into = append(c.into, &c.row[i])
	}
	if c.rows, c.err = q.Rows(ctx); c.err == nil { //nolint:rowserrcheck // next checks it
		c.next()
	}
	return c
}

func (c *cursor) next() {
	if c.more = c.rows.Next(); c.more {
		c.err = c.rows.Scan(c.into...)
	} else {
		c.err = c.rows.Err()
	}
}

func (c *cursor) close() {
	if c.rows != nil {
		_ = c.rows.Close() // it has only read
	}
}

// order compares the rows' keys. A cursor that has ended comes last.
func (c *cursor) order(other *cursor) int {
	switch {
	case !c.more:
		return 1
	case !other.more:
		return -1
	case !c.numeric:
		return bytes.Compare(c.row[0], other.row[0])
	}
	a, _ := strconv.ParseInt(string(c.row[0]), 10, 64) // the column is an integer
	b, _ := strconv.ParseInt(string(other.row[0]), 10, 64)
	return cmp.Compare(a, b)
}
