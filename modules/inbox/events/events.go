// Package events holds what inbox writes to its log.
package events

import (
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// Catalog names the events.
var Catalog = event.NewCatalog("inbox",
	event.TypeOf[Drafted]("message.drafted", 1),
	event.TypeOf[Published]("message.published", 1),
	event.TypeOf[Edited]("message.edited", 1),
	event.TypeOf[Withdrawn]("message.withdrawn", 1),
	event.TypeOf[Delivered]("message.delivered", 1),
	event.TypeOf[Read]("message.read", 1),
	event.TypeOf[MarkedUnread]("message.marked_unread", 1),
	event.TypeOf[Hidden]("message.hidden", 1),
	event.TypeOf[AllRead]("inbox.all_read", 1),
)

// Text is what a reader sees of a message.
type Text struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	Link  string `json:"link,omitempty"`
}

// Address says which message an event is about, and whom it is for: the users
// if there are any, or else a segment, or else everyone.
type Address struct {
	MessageID id.ID    `json:"message_id"`
	UserIDs   []string `json:"user_ids,omitempty"`
	Segment   string   `json:"segment,omitempty"`
}

// Stream implements event.Fact.
func (a Address) Stream() string { return a.MessageID.String() }

// Broadcast reports whether the message names no users.
func (a Address) Broadcast() bool { return len(a.UserIDs) == 0 }

// Drafted says that a message is kept for later: until PublishAt, or without it, until someone publishes it.
type Drafted struct {
	Address
	Text
	PublishAt clock.Time `json:"publish_at,omitzero"`
	ExpiresAt clock.Time `json:"expires_at,omitzero"`
}

// Published says that a message is in its audience's inboxes. The event's
// position is its place in every list.
type Published struct {
	Address
	Text
	ExpiresAt clock.Time `json:"expires_at,omitzero"`
	WasDraft  bool       `json:"was_draft,omitzero"`
}

// Edited gives a message's whole text after an edit.
type Edited struct {
	Address
	Text
	Draft bool `json:"draft,omitzero"`
}

// Withdrawn says that a message has left every inbox, or as a draft, will reach none.
type Withdrawn struct {
	Address
	Draft bool `json:"draft,omitzero"`
}

// Delivered says that a notification is in its user's inbox.
type Delivered struct {
	MessageID      id.ID      `json:"message_id"`
	UserID         string     `json:"user_id"`
	NotificationID id.ID      `json:"notification_id"`
	Title          string     `json:"title"`
	Body           string     `json:"body"`
	Link           string     `json:"link,omitempty"`
	ExpiresAt      clock.Time `json:"expires_at,omitzero"`
}

// Stream implements event.Fact.
func (d Delivered) Stream() string { return d.MessageID.String() }

// Ref names one user's copy of a message.
type Ref struct {
	MessageID id.ID  `json:"message_id"`
	UserID    string `json:"user_id,omitempty"`
	// Place is the position of the event that put the message in the inbox.
	Place     int64  `json:"place"`
	Broadcast bool   `json:"broadcast,omitzero"`
	Segment   string `json:"segment,omitempty"`
	// Recipient is the user's index in a personal message's user_ids.
	Recipient int `json:"recipient,omitzero"`
}

// Stream implements event.Fact.
func (r Ref) Stream() string { return r.MessageID.String() }

// Copy returns the Ref of any event that has one.
func (r Ref) Copy() Ref { return r }

// Read says that a user has read a message.
type Read struct{ Ref }

// MarkedUnread says that a user wants a message to count as unread again.
type MarkedUnread struct{ Ref }

// Hidden says that a user has removed a message from their own inbox.
type Hidden struct {
	Ref
	WasRead bool `json:"was_read"`
}

// AllRead says that a user has read every message placed up to Through, in some segments.
type AllRead struct {
	UserID  string `json:"user_id"`
	Through int64  `json:"through"`
	Spans   []Span `json:"spans"`
}

// Span is one segment's share of an AllRead: the places after the last one's.
// The empty segment stands for personal messages and broadcasts to everyone.
type Span struct {
	Segment string `json:"segment"`
	After   int64  `json:"after"`
}

// Stream implements event.Fact.
func (a AllRead) Stream() string { return "user:" + a.UserID }
