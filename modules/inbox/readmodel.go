package inbox

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/readmodel"
)

// kept is how many messages a box or a board holds with their text: a default
// page, and one to show that there is another.
const kept = 21

var boxes = readmodel.Definition[*mailbox.Box]{
	Name: "box", MemoryMB: 32,
	Touches: func(e *event.Event, touch func(string)) { reach(e, touch, func(string) {}) },
	Fill: func(ctx context.Context, db bun.IDB, user string, now clock.Time) (*mailbox.Box, clock.Time, error) {
		box, err := readBox(ctx, db, user, now)
		return box, box.Lapses, err
	},
}

var boards = readmodel.Definition[*mailbox.Board]{
	Name: "board", MemoryMB: 32,
	Touches: func(e *event.Event, touch func(string)) { reach(e, func(string) {}, touch) },
	Fill: func(ctx context.Context, db bun.IDB, segment string, now clock.Time) (*mailbox.Board, clock.Time, error) {
		board, err := readBoard(ctx, db, segment, now)
		return board, board.Lapses, err
	},
}

// reach names the users and the segment whose inboxes an event changes.
func reach(e *event.Event, user, segment func(string)) {
	audience := func(a events.Address, draft bool) {
		if draft {
			return
		}
		if a.Broadcast() {
			segment(a.Segment)
		}
		for _, u := range a.UserIDs {
			user(u)
		}
	}
	switch f := e.Fact.(type) {
	case events.Delivered:
		user(f.UserID)
	case events.Published:
		audience(f.Address, false)
	case events.Edited:
		audience(f.Address, f.Draft)
	case events.Withdrawn:
		audience(f.Address, f.Draft)
	case events.AllRead:
		user(f.UserID)
	case mailbox.OfCopy:
		user(f.Copy().UserID)
	}
}

// readBox takes two queries, one more for a long list and one for marked broadcasts.
func readBox(ctx context.Context, db bun.IDB, user string, now clock.Time) (*mailbox.Box, error) {
	box := &mailbox.Box{Reader: mailbox.Reader{UserID: user}}
	reader, err := readers.Find(ctx, db, user)
	if err != nil {
		return box, err
	} else if reader != nil {
		box.Reader = *reader
	}
	if box.MarkedBroadcast {
		marked, err := marks.List(ctx, db, func(q *bun.SelectQuery) *bun.SelectQuery { return q.Where("user_id = ?", user) })
		if err != nil {
			return box, err
		}
		box.Marks = make(map[int64]*mailbox.Copy, len(marked))
		for _, c := range marked {
			box.Marks[c.Place] = c
		}
	}
	if box.Newest, err = readPersonal(ctx, db, &box.Reader, mailbox.Filter{Below: never, Limit: kept}, now); err != nil {
		return box, err
	}
	for _, c := range box.Newest {
		if box.Lapses = clock.Earliest(box.Lapses, c.ExpiresAt); !box.HasRead(c) {
			box.Unread++
		}
	}
	if box.Complete = len(box.Newest) < kept; box.Complete {
		return box, nil
	}
	unread, lapses, err := countUnread(ctx, db, &box.Reader, now)
	box.Unread, box.Lapses = unread, clock.Earliest(box.Lapses, lapses)
	return box, err
}

func readBoard(ctx context.Context, db bun.IDB, segment string, now clock.Time) (*mailbox.Board, error) {
	board := &mailbox.Board{Segment: segment}
	var rows []messageRow
	err := messages.From(db).Column("id", "place", "ends_at").Where("board = ? AND ends_at > ?", boardKey(segment), now).Scan(ctx, &rows)
	if err != nil {
		return board, err
	}
	for _, row := range rows {
		c := &mailbox.Copy{Ref: events.Ref{MessageID: row.ID, Place: row.Place, Broadcast: true, Segment: segment}}
		if row.EndsAt != never {
			c.ExpiresAt = row.EndsAt
		}
		board.Broadcasts, board.Lapses = append(board.Broadcasts, c), clock.Earliest(board.Lapses, c.ExpiresAt)
	}
	slices.SortFunc(board.Broadcasts, mailbox.NewestFirst)
	return board, withTexts(ctx, db, board.Broadcasts[:min(len(rows), kept)])
}
