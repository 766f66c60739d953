package inbox

import (
	"context"
	"database/sql"
	"slices"

	"github.com/goccy/go-json/v2"
	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
	"github.com/shopbell/shopbell/modules/inbox/internal/message"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
)

// shown selects a user's personal messages, as c.
func shown(db bun.IDB, user string, now clock.Time) *bun.SelectQuery {
	return db.NewSelect().TableExpr("inbox_copies AS c").
		Where("c.user_id = ? AND c.gone = 0 AND (c.expires_at = 0 OR c.expires_at > ?)", user, now)
}

// only is Reader.HasRead in SQL, for personal messages.
func only(q *bun.SelectQuery, r *mailbox.Reader, mark mailbox.Mark) *bun.SelectQuery {
	switch watermark := r.Through[mailbox.Everyone]; mark {
	case mailbox.Read:
		q.Where("c.mark = ? OR (c.mark = 0 AND c.place <= ?)", mark, watermark)
	case mailbox.Unread:
		q.Where("c.mark = ? OR (c.mark = 0 AND c.place > ?)", mark, watermark)
	}
	return q
}

func readPersonal(ctx context.Context, db bun.IDB, r *mailbox.Reader, f mailbox.Filter, now clock.Time) ([]*mailbox.Copy, error) {
	return scanCopies(ctx, only(shown(db, r.UserID, now), r, f.Only).Where("c.place < ?", f.Below).OrderExpr("c.place DESC").Limit(int64(f.Limit)))
}

// scanCopies runs a query that began with shown, and gives each copy its text.
func scanCopies(ctx context.Context, q *bun.SelectQuery) (found []*mailbox.Copy, err error) {
	rows, err := q.ColumnExpr("c.state, t.state").Join("LEFT JOIN inbox_copies AS t ON t.id = c.text_id").Rows(ctx)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var own, first sql.RawBytes
		if err := rows.Scan(&own, &first); err != nil {
			return nil, err
		}
		c := &mailbox.Copy{}
		if err := json.Unmarshal(own, c); err != nil {
			return nil, err
		}
		if c.Text == nil {
			var shared struct {
				Text *events.Text `json:"text"`
			}
			if err := json.Unmarshal(first, &shared); err != nil {
				return nil, err
			}
			c.Text = shared.Text
		}
		found = append(found, c)
	}
	return found, rows.Err()
}

// withTexts gives their text to the broadcasts that lack it. It changes the slice, but no copy in it.
func withTexts(ctx context.Context, db bun.IDB, list []*mailbox.Copy) error {
	var ids []id.ID
	for _, c := range list {
		if c.Text == nil {
			ids = append(ids, c.MessageID)
		}
	}
	if ids == nil {
		return nil
	}
	found, err := messages.List(ctx, db, func(q *bun.SelectQuery) *bun.SelectQuery { return q.Where("id IN (?)", bun.List(ids)) })
	for _, m := range found {
		at := slices.IndexFunc(list, func(c *mailbox.Copy) bool { return c.MessageID == m.MessageID })
		whole := *list[at]
		whole.Text, whole.At = &m.Text, m.PublishedAt
		list[at] = &whole
	}
	if err == nil && len(found) != len(ids) {
		return message.ErrNotFound // the database was restored just now
	}
	return err
}

// countReaders counts those who marked a message read, and those who have no
// mark on it and whose read-all passed it while it was live.
func countReaders(ctx context.Context, db bun.IDB, m *message.Message) (n int64, err error) {
	if m.Place == 0 {
		return 0, nil
	}
	passed := db.NewSelect().TableExpr("inbox_spans AS s").ColumnExpr("count(*)").
		Where("s.segment = ? AND s.through_place >= ? AND s.after_place < ? AND s.at < ?", m.Segment, m.Place, m.Place, endOf(m.ExpiresAt))
	if m.Withdrawn {
		passed.Where("s.position < ?", m.Changed)
	}
	if m.Broadcast() {
		marked := marks.From(db).ColumnExpr("count(*)").Where("message_id = ? AND mark = ?", m.MessageID, mailbox.Read)
		passed.Where("s.user_id NOT IN (?)", marks.From(db).Column("user_id").Where("message_id = ?", m.MessageID))
		err = db.NewRaw("SELECT (?) + (?)", marked, passed).Scan(ctx, &n)
		return n, err
	}
	err = db.NewSelect().TableExpr("inbox_copies AS c").ColumnExpr("count(*)").
		Where("c.id BETWEEN ? AND ?", m.MessageID, copyID(m.MessageID, len(m.UserIDs)-1)).
		Where("c.mark = ? OR (c.mark = 0 AND (?) > 0)", mailbox.Read, passed.Where("s.user_id = c.user_id")).Scan(ctx, &n)
	return n, err
}
