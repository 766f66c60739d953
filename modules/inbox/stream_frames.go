package inbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/goccy/go-json/v2"
	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/live"
	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// chunk bounds what one stream holds while it catches up.
const chunk = 100

// newFrame needs no escaping, since JSON keeps line breaks inside its strings.
func newFrame(position int64, name string, data any) *live.Frame {
	text, _ := json.Marshal(data) // plain fields, whose text has been through the log
	return &live.Frame{Position: position, Bytes: fmt.Appendf(nil, "id: %d\nevent: %s\ndata: %s\n\n", position, name, text)}
}

func messageFrame(c *mailbox.Copy, read bool) *live.Frame {
	f := newFrame(c.Place, "message", itemOf(c, read))
	f.ExpiresAt = c.ExpiresAt
	return f
}

func editedFrame(position int64, messageID id.ID, t events.Text) *live.Frame {
	return newFrame(position, "edited", struct {
		ID    id.ID  `json:"id"`
		Title string `json:"title"`
		Body  string `json:"body"`
		Link  string `json:"link"`
	}{messageID, t.Title, t.Body, t.Link})
}

func withdrawnFrame(position int64, messageID id.ID) *live.Frame {
	return newFrame(position, "withdrawn", map[string]id.ID{"id": messageID})
}

// frameOf renders an event as it happens. Marks have no frame: they show in the count.
func frameOf(e *event.Event) *live.Frame {
	switch f := e.Fact.(type) {
	case events.Delivered:
		return messageFrame(delivered(e, f), false)
	case events.Published:
		return messageFrame(published(e, f), false)
	case events.Edited:
		return editedFrame(e.Position, f.MessageID, f.Text)
	case events.Withdrawn:
		return withdrawnFrame(e.Position, f.MessageID)
	}
	return nil
}

// catchUp sends what the reader has missed, from the tables. The hub has all that comes after.
func (s *session) catchUp(ctx context.Context) error {
	if _, err := s.journal.Refresh(); err != nil {
		return err
	}
	v, err := s.view(ctx, s.user, s.segments)
	if err != nil {
		return err
	}
	s.hold(v.Box)
	s.sent = min(s.sent, v.AsOf) // the log may have been restored
	for known := s.sent; s.sent < v.AsOf; {
		frames, through, err := s.missed(ctx, v, known)
		if err == nil {
			err = s.write(frames)
		}
		if err != nil {
			return err
		}
		s.sent = through
	}
	return nil
}

// missed returns, in order, every frame from where the reader is up to through.
// Messages placed after known come as they now stand, so their edits are left out.
func (s *session) missed(ctx context.Context, v mailbox.View, known int64) (frames []*live.Frame, through int64, err error) {
	db := s.journal.DB
	arrived, err := readCopies(ctx, db, shown+" AND c.place > ? ORDER BY c.place LIMIT ?", s.user, s.journal.Clock(), s.sent, chunk)
	if err != nil {
		return nil, 0, err
	}
	for _, board := range v.Boards {
		newer := board.Broadcasts[:len(board.Broadcasts)-len(mailbox.UpTo(board.Broadcasts, s.sent))]
		arrived = append(arrived, newer[max(0, len(newer)-chunk):]...)
	}
	slices.SortFunc(arrived, mailbox.NewestFirst)
	if through = v.AsOf; len(arrived) >= chunk {
		through = min(through, arrived[len(arrived)-chunk].Place)
	}
	changed, err := messages.List(ctx, db, func(q *bun.SelectQuery) *bun.SelectQuery {
		return q.Where("changed > ? AND changed <= ?", s.sent, through).OrderExpr("changed").Limit(chunk)
	})
	if err != nil {
		return nil, 0, err
	} else if len(changed) == chunk {
		through = changed[chunk-1].Changed
	}
	for _, m := range changed {
		switch theirs := m.Broadcast() && slices.Contains(s.segments, m.Segment) || slices.Contains(m.UserIDs, s.user); {
		case !theirs || m.Place > known:
		case m.Withdrawn:
			frames = append(frames, withdrawnFrame(m.Changed, m.MessageID))
		default:
			frames = append(frames, editedFrame(m.Changed, m.MessageID, m.Text))
		}
	}
	arrived = v.Choose(arrived, mailbox.Filter{Below: through + 1, Limit: chunk})
	if err := withTexts(ctx, db, arrived); err != nil {
		return nil, 0, err
	}
	for _, c := range arrived {
		frames = append(frames, messageFrame(c, v.HasRead(v.Own(c))))
	}
	slices.SortFunc(frames, func(a, b *live.Frame) int { return cmp.Compare(a.Position, b.Position) })
	return frames, through, nil
}
