package web

import (
	"encoding/base64"
	"encoding/binary"
	"errors"

	"github.com/uptrace/bun"
)

// Page is a list's reply.
type Page[T any] struct {
	Items      []T    `json:"items"`
	NextCursor Cursor `json:"next_cursor,omitzero" doc:"Absent on the last page."`
}

// Paging is embedded in a list's input.
type Paging struct {
	Limit  int    `query:"limit" default:"20" minimum:"1" maximum:"1000"`
	Cursor Cursor `query:"cursor" doc:"The next_cursor of the page before."`
}

// Newest makes a query give this page, newest first by an integer column, and
// one row more to show whether there is another.
func (p Paging) Newest(q *bun.SelectQuery, column string) *bun.SelectQuery {
	if p.Cursor.Last != 0 {
		q.Where("? < ?", bun.Ident(column), p.Cursor.Last)
	}
	return q.OrderExpr("? DESC", bun.Ident(column)).Limit(int64(p.Limit) + 1)
}

// PageOf makes the reply from up to Limit+1 rows. Key gives a row's value of the sorting column.
func PageOf[S any, K ~int64, T any](p Paging, rows []S, key func(S) K, view func(S) T) Page[T] {
	var page Page[T]
	if len(rows) > p.Limit {
		rows = rows[:p.Limit]
		page.NextCursor.Last = int64(key(rows[p.Limit-1]))
	}
	page.Items = make([]T, len(rows))
	for i, row := range rows {
		page.Items[i] = view(row)
	}
	return page
}

// Cursor is the key of the last row of a page, so rows that arrive later do not shift the next.
type Cursor struct{ Last int64 }

// AppendText writes it opaquely.
func (c Cursor) AppendText(b []byte) ([]byte, error) {
	return base64.RawURLEncoding.AppendEncode(b, binary.BigEndian.AppendUint64([]byte{'c'}, uint64(c.Last))), nil
}

// UnmarshalText reads what AppendText wrote.
func (c *Cursor) UnmarshalText(text []byte) error {
	raw, err := base64.RawURLEncoding.AppendDecode(nil, text)
	if err == nil && len(raw) == 9 && raw[0] == 'c' {
		if c.Last = int64(binary.BigEndian.Uint64(raw[1:])); c.Last > 0 {
			return nil
		}
	}
	return errors.New("not a cursor that Shopbell issued")
}
