package inbox

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
	"github.com/shopbell/shopbell/modules/inbox/internal/message"
	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

type copyPath struct {
	Whose
	MessagePath
}

type marked struct {
	ID     id.ID `json:"id"`
	Read   bool  `json:"read"`
	Hidden bool  `json:"hidden,omitzero"`
}

func (m *module) markAs(read bool) func(context.Context, *copyPath) (marked, error) {
	return func(ctx context.Context, in *copyPath) (marked, error) {
		return m.mark(ctx, in, func(r *mailbox.Reader, c *mailbox.Copy) ([]event.Fact, error) { return r.Mark(c, read) })
	}
}

func (m *module) hide(ctx context.Context, in *copyPath) (marked, error) {
	return m.mark(ctx, in, func(r *mailbox.Reader, c *mailbox.Copy) ([]event.Fact, error) { return r.Hide(c), nil })
}

// mark runs one of a reader's decisions on their copy of a message.
func (m *module) mark(ctx context.Context, in *copyPath, decide func(*mailbox.Reader, *mailbox.Copy) ([]event.Fact, error)) (marked, error) {
	segments, err := in.segments(ctx)
	if err != nil {
		return marked{}, err
	}
	// The shop's own server vouches for its user, unless it names their segments.
	anySegment := web.CallerOf(ctx).Scope != access.Shopper && len(in.Segment) == 0
	key := id.Parse(in.MessageID)
	return journal.Do(ctx, m.journal, journal.Command[marked]{
		Want: func(tx *journal.Tx) {
			messages.Want(tx, key)
			copies.Want(tx, key)
			marks.Want(tx, markKey(in.User, key))
			readers.Want(tx, in.User)
		},
		Decide: func(tx *journal.Tx) (marked, error) {
			c := copyOf(tx, in.User, key)
			if c == nil || !anySegment && !slices.Contains(segments, c.Segment) {
				return marked{}, message.ErrNotFound
			}
			reader := readerOf(tx, in.User)
			facts, err := decide(reader, c)
			tx.Emit(facts...)
			c = copyOf(tx, in.User, key)
			return marked{key, reader.HasRead(c), c.Hidden}, err
		},
	})
}

func readerOf(tx *journal.Tx, user string) *mailbox.Reader {
	if r := readers.Get(tx, user); r != nil {
		return r
	}
	return &mailbox.Reader{UserID: user}
}

// copyOf returns a user's copy of a live message, or nil.
func copyOf(tx *journal.Tx, user string, key id.ID) *mailbox.Copy {
	recipient := 0 // a notification has only its copy
	if msg := messages.Get(tx, key); msg != nil {
		if msg.Status(tx.Now()) != message.Published {
			return nil
		}
		if !msg.Broadcast() {
			recipient = max(slices.Index(msg.UserIDs, user), 0)
		} else if c := marks.Get(tx, markKey(user, key)); c != nil {
			return c
		} else {
			return &mailbox.Copy{Ref: events.Ref{MessageID: key, UserID: user, Place: msg.Place, Broadcast: true, Segment: msg.Segment}}
		}
	}
	if c := copies.Get(tx, copyID(key, recipient)); c != nil && c.MessageID == key && c.UserID == user && c.Live(tx.Now()) {
		return c
	}
	return nil
}

type readAllRequest struct {
	AsOf *position `json:"as_of,omitempty" doc:"From a list: what came after it stays unread. By default, now."`
}

type allRead struct {
	AsOf position `json:"as_of"`
}

func (m *module) readAll(ctx context.Context, in *struct {
	Whose
	Body *readAllRequest
},
) (allRead, error) {
	segments, err := in.segments(ctx)
	if err != nil {
		return allRead{}, err
	}
	return journal.Do(ctx, m.journal, journal.Command[allRead]{
		Want: func(tx *journal.Tx) { readers.Want(tx, in.User) },
		Decide: func(tx *journal.Tx) (allRead, error) {
			through := tx.Position()
			if in.Body != nil && in.Body.AsOf != nil {
				if through = int64(*in.Body.AsOf); through > tx.Position() {
					return allRead{}, problem.Invalid("body.as_of", "no list has given this yet")
				}
			}
			reader := readerOf(tx, in.User)
			tx.Emit(reader.ReadAll(segments, through, markedUnread(tx, reader))...)
			return allRead{position(through)}, nil
		},
	})
}

// markedUnread finds the live copies that a user has marked unread.
func markedUnread(tx *journal.Tx, r *mailbox.Reader) []*mailbox.Copy {
	if !r.MarkedUnread {
		return nil
	}
	unread := func(q *bun.SelectQuery) *bun.SelectQuery {
		return q.Where("user_id = ? AND mark = ?", r.UserID, mailbox.Unread)
	}
	var broadcasts []*mailbox.Copy
	if r.MarkedBroadcast {
		broadcasts = marks.Select(tx, unread)
	}
	for _, c := range broadcasts {
		messages.Want(tx, c.MessageID)
	}
	return slices.DeleteFunc(append(copies.Select(tx, unread), broadcasts...), func(c *mailbox.Copy) bool {
		return !c.Live(tx.Now()) || c.Broadcast && messages.Get(tx, c.MessageID).Status(tx.Now()) != message.Published
	})
}
