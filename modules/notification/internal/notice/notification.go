package notice

import (
	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
)

// The statuses of a notification. A delivery is Pending, Delivered or Failed.
const (
	Scheduled  = "scheduled"
	Accepted   = "accepted"
	Suppressed = "suppressed"
	Cancelled  = "cancelled"
	Delivered  = "delivered"
	Failed     = "failed"
	Pending    = "pending"
)

// Notification is one message to one user.
type Notification struct {
	events.Message
	Status     string     `json:"status"`
	Reason     string     `json:"reason,omitempty"`
	CreatedAt  clock.Time `json:"created_at"`
	ReleasedAt clock.Time `json:"released_at,omitzero"` // if it was accepted after a wait
	Deliveries []Delivery `json:"deliveries,omitempty"` // on outside channels
	Story      id.ID      `json:"story,omitzero"`       // kept only if more events can follow
}

// Opens reports whether a fact is its notification's first.
func Opens(fact event.Fact) bool {
	switch f := fact.(type) {
	case events.Accepted:
		return f.SendAt == 0
	case events.Suppressed:
		return f.SendAt == 0
	}
	_, scheduled := fact.(events.Scheduled)
	return scheduled
}

// Evolve applies an event.
func (n *Notification) Evolve(e *event.Event) {
	if n.CreatedAt == 0 {
		n.CreatedAt = e.At
	}
	switch f := e.Fact.(type) {
	case events.Scheduled:
		n.Message, n.Status, n.Reason, n.Story = f.Message, Scheduled, f.Reason, e.Correlation
	case events.Rescheduled:
		n.SendAt, n.Reason = f.SendAt, f.Reason
	case events.Suppressed:
		n.Message, n.Status, n.Reason = f.Message, Suppressed, f.Reason
	case events.Cancelled:
		n.Status, n.Reason = Cancelled, ""
	case events.Accepted:
		n.Message, n.Status, n.Reason = events.Message(f), Delivered, ""
		n.Quota = events.Spent{}
		if f.SendAt != 0 {
			n.ReleasedAt = e.At
		}
		for _, channel := range f.Channels {
			if channel != events.InApp {
				n.Status, n.Story = Accepted, e.Correlation
				n.Deliveries = append(n.Deliveries, Delivery{Channel: channel, State: Pending, DueAt: e.At})
			}
		}
	default:
		n.evolveDelivery(e)
	}
}

// Reschedule moves a waiting notification.
func (n *Notification) Reschedule(to clock.Time) ([]event.Fact, error) {
	switch {
	case n.Status != Scheduled:
		return nil, n.notScheduled()
	case n.ExpiresAt.Passed(to):
		return nil, problem.Invalid("body.send_at", "expected a time before it expires, at %s", n.ExpiresAt)
	}
	return []event.Fact{events.Rescheduled{Ref: n.Ref, SendAt: to}}, nil
}

// Cancel calls a waiting notification off. Repeating it changes nothing.
func (n *Notification) Cancel() ([]event.Fact, error) {
	switch n.Status {
	case Scheduled:
		return []event.Fact{events.Cancelled{Ref: n.Ref, DedupeKey: n.DedupeKey}}, nil
	case Cancelled:
		return nil, nil
	}
	return nil, n.notScheduled()
}

func (n *Notification) notScheduled() error {
	return problem.Conflict("not_scheduled", "This notification no longer waits: its status is %s.", n.Status)
}

// SentAt is when the notification was accepted, or zero.
func (n *Notification) SentAt() clock.Time {
	if n.Status == Scheduled || n.Status == Suppressed || n.Status == Cancelled {
		return 0
	}
	return max(n.CreatedAt, n.ReleasedAt)
}
