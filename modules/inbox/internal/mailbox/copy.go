// Package mailbox holds the reader's rules: what is in a user's inbox, and what
// of it is unread. It does no I/O and reads no clock.
//
// Every message has a place, the log position at which it arrived. A user has a
// watermark for each segment, which read-all moves, and may mark single
// messages. A mark decides; without one, what is up to the watermark is read.
package mailbox

import (
	"slices"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/message"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
)

// Everyone is the segment of personal messages and of broadcasts to everyone.
const Everyone = ""

// Mark is what a user last said of one message.
type Mark int

// The marks.
const (
	Unmarked Mark = iota
	Read
	Unread
)

// Copy is a message as one user has it.
type Copy struct {
	events.Ref
	// Text is nil where it is kept elsewhere.
	Text      *events.Text `json:"text,omitzero"`
	At        clock.Time   `json:"at,omitzero"`
	ExpiresAt clock.Time   `json:"expires_at,omitzero"`
	Mark      Mark         `json:"mark,omitzero"`
	Hidden    bool         `json:"hidden,omitzero"`
	Withdrawn bool         `json:"withdrawn,omitzero"`
}

// Evolve applies an event of this copy.
func (c *Copy) Evolve(fact event.Fact) {
	switch f := fact.(type) {
	case events.Read:
		c.Ref, c.Mark = f.Ref, Read
	case events.MarkedUnread:
		c.Ref, c.Mark = f.Ref, Unread
	case events.Hidden:
		// The mark keeps a later read-all from counting the user among its readers.
		if c.Ref, c.Hidden, c.Mark = f.Ref, true, Unread; f.WasRead {
			c.Mark = Read
		}
	}
}

// Live reports whether the sender still shows the message.
func (c *Copy) Live(now clock.Time) bool { return !c.Withdrawn && !c.ExpiresAt.Passed(now) }

// Reader is what is kept of a user who has marked anything.
type Reader struct {
	UserID string
	// Through holds each segment's watermark.
	Through map[string]int64 `json:",omitempty"`
	// These spare the queries for what a user has never done.
	MarkedBroadcast bool `json:",omitzero"`
	MarkedUnread    bool `json:",omitzero"`
}

// Evolve applies an event of this user.
func (r *Reader) Evolve(fact event.Fact) {
	switch f := fact.(type) {
	case events.AllRead:
		if r.UserID = f.UserID; r.Through == nil {
			r.Through = map[string]int64{}
		}
		for _, span := range f.Spans {
			r.Through[span.Segment] = f.Through
		}
	case OfCopy:
		_, unread := fact.(events.MarkedUnread)
		r.UserID = f.Copy().UserID
		r.MarkedBroadcast, r.MarkedUnread = r.MarkedBroadcast || f.Copy().Broadcast, r.MarkedUnread || unread
	}
}

// OfCopy is any event that marks one copy.
type OfCopy interface{ Copy() events.Ref }

// HasRead reports whether the user has read their copy.
func (r *Reader) HasRead(c *Copy) bool {
	return c.Mark == Read || c.Mark == Unmarked && c.Place <= r.Through[c.Segment]
}

// Mark decides a request to make a copy read or unread.
func (r *Reader) Mark(c *Copy, read bool) ([]event.Fact, error) {
	switch {
	case c.Hidden:
		return nil, message.ErrNotFound
	case r.HasRead(c) == read:
		return nil, nil
	case read:
		return []event.Fact{events.Read{Ref: c.Ref}}, nil
	}
	return []event.Fact{events.MarkedUnread{Ref: c.Ref}}, nil
}

// Hide decides a request to hide a copy.
func (r *Reader) Hide(c *Copy) []event.Fact {
	if c.Hidden {
		return nil
	}
	return []event.Fact{events.Hidden{Ref: c.Ref, WasRead: r.HasRead(c)}}
}

// ReadAll decides a request to read all up to a place. No watermark overrules a
// mark, so the live copies that the user has marked unread are read one by one.
func (r *Reader) ReadAll(segments []string, through int64, markedUnread []*Copy) (facts []event.Fact) {
	for _, c := range markedUnread {
		if !c.Hidden && c.Place <= through && slices.Contains(segments, c.Segment) {
			facts = append(facts, events.Read{Ref: c.Ref})
		}
	}
	all := events.AllRead{UserID: r.UserID, Through: through}
	for _, segment := range segments {
		if after := r.Through[segment]; after < through {
			all.Spans = append(all.Spans, events.Span{Segment: segment, After: after})
		}
	}
	if all.Spans != nil {
		facts = append(facts, all)
	}
	return facts
}
