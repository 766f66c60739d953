package inbox

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"
	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/message"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/web"
)

const (
	kindBroadcast = "broadcast"
	kindPersonal  = "personal"
)

func kindOf(broadcast bool) string {
	if broadcast {
		return kindBroadcast
	}
	return kindPersonal
}

// recipients refuses null, which would otherwise pass for absent and make a broadcast.
type recipients []web.Name

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (r *recipients) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == 'n' {
		return errors.New("expected at least one user; leave the field out to broadcast")
	}
	return json.UnmarshalDecode(d, (*[]web.Name)(r))
}

type sendRequest struct {
	Title     string     `json:"title" minLength:"1" maxLength:"500"`
	Body      string     `json:"body,omitempty" maxLength:"20000"`
	Link      string     `json:"link,omitempty" maxLength:"2048" doc:"A URL, which may be relative or have an app's own scheme."`
	UserIDs   recipients `json:"user_ids,omitempty" minItems:"1" maxItems:"10000" doc:"Makes the message personal."`
	Segment   web.Name   `json:"segment,omitempty" doc:"Limits a broadcast to one segment."`
	Draft     bool       `json:"draft,omitempty" doc:"Keep it until it is published."`
	PublishAt clock.Time `json:"publish_at,omitzero" required:"false"`
	ExpiresAt clock.Time `json:"expires_at,omitzero" required:"false"`
}

// sent is the sender's view of a message.
type sent struct {
	ID      id.ID    `json:"id"`
	Kind    string   `json:"kind" enum:"broadcast,personal"`
	Status  string   `json:"status" enum:"draft,scheduled,published,expired,withdrawn"`
	Segment string   `json:"segment,omitempty"`
	UserIDs []string `json:"user_ids,omitempty"`
	events.Text
	CreatedAt   clock.Time `json:"created_at"`
	PublishAt   clock.Time `json:"publish_at,omitzero"`
	PublishedAt clock.Time `json:"published_at,omitzero"`
	EditedAt    clock.Time `json:"edited_at,omitzero"`
	ExpiresAt   clock.Time `json:"expires_at,omitzero"`
	ReadCount   *int64     `json:"read_count,omitzero" doc:"How many users have read it, singly or by read-all. Only a GET gives it."`
}

func sentOf(m *message.Message, now clock.Time) sent {
	return sent{
		ID: m.MessageID, Kind: kindOf(m.Broadcast()), Status: m.Status(now), Segment: m.Segment, UserIDs: slices.Clone(m.UserIDs), Text: m.Text,
		CreatedAt: m.CreatedAt, PublishAt: m.PublishAt, PublishedAt: m.PublishedAt, EditedAt: m.EditedAt, ExpiresAt: m.ExpiresAt,
	}
}

type receipt struct {
	ID     id.ID  `json:"id"`
	Status string `json:"status" enum:"draft,scheduled,published"`
}

func (m *module) send(ctx context.Context, in *struct{ Body sendRequest }) (receipt, error) {
	b := &in.Body
	d := events.Drafted{
		Address: events.Address{UserIDs: distinct(web.Strings(b.UserIDs)), Segment: string(b.Segment)},
		Text:    events.Text{Title: b.Title, Body: b.Body, Link: b.Link}, PublishAt: b.PublishAt, ExpiresAt: b.ExpiresAt,
	}
	return journal.Do(ctx, m.journal, journal.Command[receipt]{Weight: len(d.UserIDs), Decide: func(tx *journal.Tx) (receipt, error) {
		d.MessageID = newMessageID(tx, len(d.UserIDs))
		fact, err := message.Send(d, b.Draft, tx.Now())
		if err != nil {
			return receipt{}, err
		}
		tx.Emit(fact)
		return receipt{d.MessageID, messages.Get(tx, d.MessageID).Status(tx.Now())}, nil
	}})
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// MessagePath is embedded in the input of each route of one message.
type MessagePath struct {
	MessageID string `path:"id"`
}

// change runs one of the sender's decisions on a message.
func (m *module) change(ctx context.Context, in MessagePath, decide func(*message.Message, clock.Time) ([]event.Fact, error)) (sent, error) {
	key := id.Parse(in.MessageID)
	return journal.Do(ctx, m.journal, journal.Command[sent]{
		Want: func(tx *journal.Tx) { messages.Want(tx, key) },
		Decide: func(tx *journal.Tx) (sent, error) {
			msg := messages.Get(tx, key)
			if msg == nil {
				return sent{}, message.ErrNotFound
			}
			facts, err := decide(msg, tx.Now())
			tx.Correlate(msg.Story)
			tx.Emit(facts...)
			return sentOf(messages.Get(tx, key), tx.Now()), err
		},
	})
}

type editRequest struct {
	Title *string `json:"title,omitempty" minLength:"1" maxLength:"500"`
	Body  *string `json:"body,omitempty" maxLength:"20000"`
	Link  *string `json:"link,omitempty" maxLength:"2048" doc:"An empty string removes it."`
}

func (m *module) edit(ctx context.Context, in *struct {
	MessagePath
	Body editRequest
},
) (sent, error) {
	return m.change(ctx, in.MessagePath, func(msg *message.Message, _ clock.Time) ([]event.Fact, error) {
		return msg.Edit(events.Text{Title: *cmp.Or(in.Body.Title, &msg.Title), Body: *cmp.Or(in.Body.Body, &msg.Body), Link: *cmp.Or(in.Body.Link, &msg.Link)})
	})
}

func (m *module) publish(ctx context.Context, in *MessagePath) (sent, error) {
	return m.change(ctx, *in, (*message.Message).Publish)
}

func (m *module) withdraw(ctx context.Context, in *MessagePath) (sent, error) {
	return m.change(ctx, *in, func(msg *message.Message, _ clock.Time) ([]event.Fact, error) { return msg.Withdraw(), nil })
}

// readSent gives the chosen messages with their readers counted.
func (m *module) readSent(ctx context.Context, narrow journal.Narrow) ([]sent, error) {
	found, err := messages.List(ctx, m.journal.DB, narrow)
	views := make([]sent, len(found))
	for i := 0; err == nil && i < len(found); i++ {
		views[i] = sentOf(found[i], m.journal.Clock())
		views[i].ReadCount = new(int64)
		*views[i].ReadCount, err = countReaders(ctx, m.journal.DB, found[i])
	}
	return views, err
}

func (m *module) getSent(ctx context.Context, in *MessagePath) (sent, error) {
	found, err := m.readSent(ctx, func(q *bun.SelectQuery) *bun.SelectQuery { return q.Where("id = ?", id.Parse(in.MessageID)) })
	if err != nil {
		return sent{}, err
	} else if len(found) == 0 {
		return sent{}, message.ErrNotFound
	}
	return found[0], nil
}

func (m *module) listSent(ctx context.Context, in *struct {
	web.Paging
	Kind string `query:"kind" enum:"broadcast,personal"`
},
) (web.Page[sent], error) {
	found, err := m.readSent(ctx, func(q *bun.SelectQuery) *bun.SelectQuery {
		if in.Kind != "" {
			database.Within(q, "kind", in.Kind, database.Descending)
		}
		return in.Newest(q, "id")
	})
	return web.PageOf(in.Paging, found, func(s sent) id.ID { return s.ID }, func(s sent) sent { return s }), err
}
