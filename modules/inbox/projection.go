package inbox

import (
	"cmp"
	"math"
	"strconv"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
	"github.com/shopbell/shopbell/modules/inbox/internal/message"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

type messageRow struct {
	ID      id.ID
	Kind    string
	Board   string `bun:",nullzero"`
	EndsAt  clock.Time
	Place   int64
	Changed int64      `bun:",nullzero"`
	DueAt   clock.Time `bun:",nullzero"`
}

// messages holds what the shop has sent. A broadcast is stored here and nowhere else.
var messages = journal.NewTable[id.ID]("inbox_messages", func(m *message.Message) messageRow {
	row := messageRow{ID: m.MessageID, Kind: kindOf(m.Broadcast()), EndsAt: endOf(m.ExpiresAt), Place: m.Place, Changed: m.Changed, DueAt: m.Deadline()}
	if m.Broadcast() && m.Place != 0 && !m.Withdrawn {
		row.Board = boardKey(m.Segment)
	}
	return row
}, database.Index{"kind", "id"}, database.Index{"board", "ends_at", "place"}, database.Index{"changed"}, database.Index{"due_at"})

const never = math.MaxInt64

func endOf(expires clock.Time) clock.Time { return cmp.Or(expires, never) }

// boardKey is never empty, not even for everyone.
func boardKey(segment string) string { return "#" + segment }

type copyRow struct {
	ID        id.ID
	UserID    string
	Place     int64
	Mark      mailbox.Mark
	Gone      bool
	ExpiresAt clock.Time
	TextID    id.ID `bun:",nullzero"`
}

// copies holds personal messages, a row a recipient; the first has the text for
// all. Its one index covers the count, so a delivery updates no counter, and
// all that differs from copy to copy.
var copies = journal.NewTable[id.ID]("inbox_copies", func(c *mailbox.Copy) copyRow {
	row := copyRow{ID: copyID(c.MessageID, c.Recipient), UserID: c.UserID, Place: c.Place, Mark: c.Mark, Gone: c.Hidden || c.Withdrawn, ExpiresAt: c.ExpiresAt}
	if c.Recipient > 0 {
		row.TextID = c.MessageID
	}
	return row
}, database.Index{"user_id", "place", "mark", "gone", "expires_at", "text_id"})

// newMessageID also sets aside the ids after it, one for each further copy.
func newMessageID(tx *journal.Tx, recipients int) id.ID {
	first := tx.NewID('m')
	for range recipients - 1 {
		tx.NewID('m')
	}
	return first
}

var idStep = id.New('m', 1) - id.New('m', 0)

func copyID(first id.ID, recipient int) id.ID { return first + id.ID(recipient)*idStep }

func recipientOf(first, copyID id.ID) int { return int((copyID - first) / idStep) }

type markRow struct {
	ID        string
	UserID    string
	MessageID id.ID
	Mark      mailbox.Mark
}

// marks holds the copies of broadcasts that users have marked one by one.
var marks = journal.NewTable[string]("inbox_marks",
	func(c *mailbox.Copy) markRow {
		return markRow{markKey(c.UserID, c.MessageID), c.UserID, c.MessageID, c.Mark}
	},
	database.Index{"user_id"}, database.Index{"message_id", "mark"})

func markKey(user string, messageID id.ID) string { return id.Join(messageID.String(), user) }

type readerRow struct{ UserID string }

var readers = journal.NewTable[string]("inbox_readers", func(r *mailbox.Reader) readerRow { return readerRow{r.UserID} })

// span records when a watermark passed some places, so that a message's readers
// do not include those whose read-all came after it had gone.
type span struct {
	ID           string
	UserID       string
	Segment      string
	AfterPlace   int64
	ThroughPlace int64
	Position     int64
	At           clock.Time
}

var spans = journal.NewTable[string]("inbox_spans", func(s *span) span { return *s },
	database.Index{"segment", "through_place"}, database.Index{"user_id", "segment", "through_place"})

func project(tx *journal.Tx, e *event.Event) {
	evolve := func(m *message.Message) { m.Evolve(e) }
	switch f := e.Fact.(type) {
	case events.Delivered:
		copies.Insert(tx, f.MessageID, delivered(e, f))
	case events.Drafted:
		messages.Insert(tx, f.MessageID, newMessage(e))
	case events.Published:
		if f.WasDraft {
			messages.Change(tx, f.MessageID, evolve)
		} else {
			messages.Insert(tx, f.MessageID, newMessage(e))
		}
		for i, user := range f.UserIDs {
			c := published(e, f)
			if c.UserID, c.Recipient = user, i; i > 0 {
				c.Text = nil
			}
			copies.Insert(tx, copyID(f.MessageID, i), c)
		}
	case events.Edited:
		messages.Change(tx, f.MessageID, evolve)
		if !f.Draft && !f.Broadcast() {
			copies.Change(tx, f.MessageID, func(c *mailbox.Copy) { c.Text = &f.Text })
		}
	case events.Withdrawn:
		messages.Change(tx, f.MessageID, evolve)
		for i := 0; !f.Draft && i < len(f.UserIDs); i++ {
			copies.Change(tx, copyID(f.MessageID, i), func(c *mailbox.Copy) { c.Withdrawn = true })
		}
	case mailbox.OfCopy:
		ref, mark := f.Copy(), func(c *mailbox.Copy) { c.Evolve(e.Fact) }
		if ref.Broadcast {
			marks.Upsert(tx, markKey(ref.UserID, ref.MessageID), mark)
		} else {
			copies.Change(tx, copyID(ref.MessageID, ref.Recipient), mark)
		}
		readers.Upsert(tx, ref.UserID, func(r *mailbox.Reader) { r.Evolve(e.Fact) })
	case events.AllRead:
		readers.Upsert(tx, f.UserID, func(r *mailbox.Reader) { r.Evolve(f) })
		for _, s := range f.Spans {
			key := id.Join(strconv.FormatInt(e.Position, 10), s.Segment)
			spans.Insert(tx, key, &span{key, f.UserID, s.Segment, s.After, f.Through, e.Position, e.At})
		}
	}
}

func newMessage(e *event.Event) *message.Message {
	m := &message.Message{}
	m.Evolve(e)
	return m
}

func delivered(e *event.Event, f events.Delivered) *mailbox.Copy {
	return &mailbox.Copy{
		Ref:  events.Ref{MessageID: f.MessageID, UserID: f.UserID, Place: e.Position},
		Text: &events.Text{Title: f.Title, Body: f.Body, Link: f.Link}, At: e.At, ExpiresAt: f.ExpiresAt,
	}
}

// published is a message as it reaches each of its audience.
func published(e *event.Event, f events.Published) *mailbox.Copy {
	return &mailbox.Copy{
		Ref:  events.Ref{MessageID: f.MessageID, Place: e.Position, Broadcast: f.Broadcast(), Segment: f.Segment},
		Text: new(f.Text), At: e.At, ExpiresAt: f.ExpiresAt,
	}
}
