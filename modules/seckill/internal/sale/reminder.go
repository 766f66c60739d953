package sale

import (
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/problem"
)

const remindBefore = 5 * clock.Minute

var errStarted = problem.Conflict("already_started", "The sale has started, so there is nothing to be reminded of.")

// Reminder is one user's wish to hear of a sale. It holds no time: the sale has
// one deadline for all, so moving the opening costs the same for any number.
type Reminder struct {
	SaleID, UserID string
	// Told is the position at which the user was last told, or zero.
	Told int64
}

// Reminders counts a sale's reminders.
type Reminders struct {
	Set, Pending int
	// Since is the position at which the opening was last put off. A reminder
	// that was not told after it is pending.
	Since int64
}

func (r *Reminders) evolve(e *event.Event) {
	switch f := e.Fact.(type) {
	case events.ReminderSet:
		r.Set, r.Pending = r.Set+1, r.Pending+1
	case events.ReminderDue:
		r.Pending--
	case events.ReminderCancelled:
		if r.Set--; f.Pending {
			r.Pending--
		}
	case events.SaleEdited:
		if f.RemindAgain {
			r.Pending, r.Since = r.Set, e.Position
		}
	}
}

// RemindAt is when the pending reminders are due, or zero.
func (s *Sale) RemindAt() clock.Time {
	if s.Reminders.Pending == 0 || s.Stopped {
		return 0
	}
	return max(s.StartsAt.Add(-remindBefore), 1)
}

// SetReminder decides a user's wish, given the reminder that they have, if any.
func (s *Sale) SetReminder(userID string, existing *Reminder, now clock.Time) ([]event.Fact, error) {
	switch {
	case s.Status(now) == Ended:
		return nil, ErrEnded
	case existing != nil:
		return nil, nil
	case now >= s.StartsAt:
		return nil, errStarted
	}
	return []event.Fact{events.ReminderSet{SaleRef: s.ref(), UserID: userID}}, nil
}

// CancelReminder decides the withdrawal of a reminder, which may not exist.
func (s *Sale) CancelReminder(r *Reminder) []event.Fact {
	if r == nil {
		return nil
	}
	return []event.Fact{events.ReminderCancelled{SaleRef: s.ref(), UserID: r.UserID, Pending: r.Told <= s.Reminders.Since}}
}

// Remind decides a pending reminder whose time has come. Late is better than never, unless the sale is over.
func (s *Sale) Remind(r *Reminder, now clock.Time) []event.Fact {
	if s.Status(now) == Ended {
		return s.CancelReminder(r)
	}
	return []event.Fact{events.ReminderDue{SaleRef: s.ref(), UserID: r.UserID, Title: s.Title, StartsAt: s.StartsAt}}
}
