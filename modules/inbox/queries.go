package inbox

import (
	"context"
	"database/sql"
	"slices"

	"github.com/goccy/go-json/v2"
	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
	"github.com/shopbell/shopbell/modules/inbox/internal/message"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/id"
)

// shown chooses a user's personal messages, as c. It takes the user and the time.
const shown = " WHERE c.user_id = ? AND c.gone = 0 AND (c.expires_at = 0 OR c.expires_at > ?)"

// only adds Reader.HasRead to shown, unless the mark is Unmarked.
func only(r *mailbox.Reader, mark mailbox.Mark, now clock.Time) (clauses string, args []any) {
	switch watermark := r.Through[mailbox.Everyone]; {
	case mark == mailbox.Read:
		return shown + " AND (c.mark = ? OR c.mark = 0 AND c.place <= ?)", []any{r.UserID, now, mark, watermark}
	case mark == mailbox.Unread && r.MarkedUnread:
		return shown + " AND (c.mark = ? OR c.mark = 0 AND c.place > ?)", []any{r.UserID, now, mark, watermark}
	case mark == mailbox.Unread: // so nothing below the watermark is looked at
		return shown + " AND c.mark = 0 AND c.place > ?", []any{r.UserID, now, watermark}
	}
	return shown, []any{r.UserID, now}
}

func readPersonal(ctx context.Context, db bun.IDB, r *mailbox.Reader, f mailbox.Filter, now clock.Time) ([]*mailbox.Copy, error) {
	clauses, args := only(r, f.Only, now)
	return readCopies(ctx, db, clauses+" AND c.place < ? ORDER BY c.place DESC LIMIT ?", append(args, f.Below, f.Limit)...)
}

func countUnread(ctx context.Context, db bun.IDB, r *mailbox.Reader, now clock.Time) (n int, lapses clock.Time, err error) {
	clauses, args := only(r, mailbox.Unread, now)
	err = database.Read{
		Query: database.SQL("SELECT count(*), coalesce(min(nullif(c.expires_at, 0)), 0) FROM inbox_copies AS c"+clauses, args...),
		Scan:  database.One(&n, (*int64)(&lapses)),
	}.Run(ctx, db)
	return n, lapses, err
}

// readCopies takes clauses that begin with shown. A copy is its message's first but for
// what the index says of it, so SQLite reads one row for each, not its own as well.
func readCopies(ctx context.Context, db bun.IDB, clauses string, args ...any) (found []*mailbox.Copy, err error) {
	var own copyRow
	var first sql.RawBytes
	err = database.Read{
		Query: database.SQL("SELECT c.id, c.user_id, c.mark, coalesce(t.state, c.state)"+
			" FROM inbox_copies AS c LEFT JOIN inbox_copies AS t ON t.id = c.text_id"+clauses, args...),
		Scan: database.Each(func() error {
			c := &mailbox.Copy{}
			err := json.Unmarshal(first, c)
			c.UserID, c.Recipient, c.Mark, c.Hidden = own.UserID, recipientOf(c.MessageID, own.ID), own.Mark, false
			found = append(found, c)
			return err
		}, (*int64)(&own.ID), &own.UserID, (*int)(&own.Mark), &first),
	}.Run(ctx, db)
	return found, err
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
	const covering = " WHERE s.segment = ? AND s.through_place >= ? AND s.after_place < ? AND s.at < ? AND s.position < ?"
	const count = "SELECT count(*) FROM inbox_spans AS s"
	passed, passedBy := count+covering, count+database.Hint(db, "user_id")+covering+" AND s.user_id = "
	withdrawn := int64(never)
	if m.Withdrawn {
		withdrawn = m.Changed
	}
	args := []any{m.Segment, m.Place, m.Place, endOf(m.ExpiresAt), withdrawn}
	var q *database.Statement
	if m.Broadcast() {
		// Those with a mark are subtracted: PostgreSQL takes quadratic time over a NOT IN that outgrows its memory.
		const marked = "SELECT count(*) FROM inbox_marks AS m WHERE m.message_id = ? AND "
		q = database.SQL("SELECT ("+passed+") - ("+marked+"("+passedBy+"m.user_id) > 0) + ("+marked+"m.mark = ?)",
			slices.Concat(args, []any{m.MessageID}, args, []any{m.MessageID, mailbox.Read})...)
	} else {
		q = database.SQL("SELECT count(*) FROM inbox_copies AS c WHERE (c.mark = 0 AND ("+passedBy+"c.user_id) > 0 OR c.mark = ?)"+
			" AND c.id BETWEEN ? AND ?", append(args, mailbox.Read, m.MessageID, copyID(m.MessageID, len(m.UserIDs)-1))...)
	}
	err = database.Read{Query: q, Scan: database.One(&n)}.Run(ctx, db)
	return n, err
}
