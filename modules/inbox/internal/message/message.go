// Package message holds the sender's rules: drafting, publishing, editing and
// withdrawing. It does no I/O and reads no clock.
package message

import (
	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
)

// A message's statuses.
const (
	Draft     = "draft"
	Scheduled = "scheduled"
	Published = "published"
	Expired   = "expired"
	Withdrawn = "withdrawn"
)

// Refusals.
var (
	ErrNotFound  = problem.NotFound("message_not_found", "There is no such message.")
	ErrWithdrawn = problem.Conflict("message_withdrawn", "The message has been withdrawn.")
	ErrExpired   = problem.Conflict("message_expired", "The message expired before it was published.")
)

// Message is a message as it stands.
type Message struct {
	events.Drafted
	// Story is the correlation id of the sender's events.
	Story       id.ID
	CreatedAt   clock.Time
	PublishedAt clock.Time `json:",omitzero"`
	EditedAt    clock.Time `json:",omitzero"`
	// Place is the position of its publication, and Changed that of its last edit or withdrawal since.
	Place     int64 `json:",omitzero"`
	Changed   int64 `json:",omitzero"`
	Withdrawn bool  `json:",omitzero"`
}

// Evolve applies an event of this message.
func (m *Message) Evolve(e *event.Event) {
	if m.Story == 0 {
		m.Story, m.CreatedAt = e.Correlation, e.At
	}
	if m.Place != 0 {
		m.Changed = e.Position
	}
	switch f := e.Fact.(type) {
	case events.Drafted:
		m.Drafted = f
	case events.Published:
		m.Address, m.Text, m.ExpiresAt = f.Address, f.Text, f.ExpiresAt
		m.Place, m.PublishedAt = e.Position, e.At
	case events.Edited:
		m.Text, m.EditedAt = f.Text, e.At
	case events.Withdrawn:
		m.Withdrawn = true
	}
}

// Status says where the message stands.
func (m *Message) Status(now clock.Time) string {
	switch {
	case m.Withdrawn:
		return Withdrawn
	case m.ExpiresAt.Passed(now):
		return Expired
	case m.Place != 0:
		return Published
	case m.PublishAt != 0:
		return Scheduled
	}
	return Draft
}

// Deadline is when the message publishes itself, or zero.
func (m *Message) Deadline() clock.Time {
	if m.Place != 0 || m.Withdrawn {
		return 0
	}
	return m.PublishAt
}

// Send decides a new message.
func Send(d events.Drafted, draft bool, now clock.Time) (event.Fact, error) {
	switch {
	case !d.Broadcast() && d.Segment != "":
		return nil, problem.Invalid("body.segment", "expected either user_ids or a segment, not both")
	case draft && d.PublishAt != 0:
		return nil, problem.Invalid("body.publish_at", "a draft waits to be published; expected either draft or publish_at")
	case d.ExpiresAt.Passed(max(now, d.PublishAt)):
		return nil, problem.Invalid("body.expires_at", "expected a time in the future, and after publish_at")
	}
	if err := check(d.Text); err != nil {
		return nil, err
	}
	if draft || d.PublishAt > now {
		return d, nil
	}
	return events.Published{Address: d.Address, Text: d.Text, ExpiresAt: d.ExpiresAt}, nil
}

// Publish decides a request to publish now.
func (m *Message) Publish(now clock.Time) ([]event.Fact, error) {
	switch {
	case m.Withdrawn:
		return nil, ErrWithdrawn
	case m.Place != 0:
		return nil, nil
	case m.ExpiresAt.Passed(now):
		return nil, ErrExpired
	}
	return []event.Fact{m.Due()}, nil
}

// Due decides what the passing of the Deadline does. If the message has expired meanwhile, no one sees it.
func (m *Message) Due() event.Fact {
	return events.Published{Address: m.Address, Text: m.Text, ExpiresAt: m.ExpiresAt, WasDraft: true}
}

// Edit decides a change of text.
func (m *Message) Edit(text events.Text) ([]event.Fact, error) {
	if m.Withdrawn {
		return nil, ErrWithdrawn
	}
	if err := check(text); err != nil || text == m.Text {
		return nil, err
	}
	return []event.Fact{events.Edited{Address: m.Address, Text: text, Draft: m.Place == 0}}, nil
}

// Withdraw decides a withdrawal, which is final.
func (m *Message) Withdraw() []event.Fact {
	if m.Withdrawn {
		return nil
	}
	return []event.Fact{events.Withdrawn{Address: m.Address, Draft: m.Place == 0}}
}
