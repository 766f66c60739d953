package notice

import (
	"slices"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/delivery"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/problem"
)

const (
	// attemptTime leaves an attempt that has timed out a while to record so.
	attemptTime = clock.Duration(delivery.Timeout/1000) + 5*clock.Second
	// maxRecorded bounds a delivery's attempts, however often it is retried by hand.
	maxRecorded = 10 * delivery.MaxAttempts
)

// Delivery is a notification's progress on one outside channel.
type Delivery struct {
	Channel  string     `json:"channel"`
	State    string     `json:"state"`
	Error    string     `json:"error,omitempty"`
	DueAt    clock.Time `json:"due_at,omitzero"` // the next attempt, or the deadline of the one under way
	Attempts []Attempt  `json:"attempts,omitempty"`
	Earlier  int        `json:"earlier,omitzero"` // attempts before the last retry by hand
}

// Attempt is one try.
type Attempt struct {
	At      clock.Time `json:"at"`
	EndedAt clock.Time `json:"ended_at,omitzero" doc:"Absent while it is under way."`
	Error   string     `json:"error,omitempty"`
}

// UnderWay returns the number of the attempt that has no result yet, or 0.
func (d *Delivery) UnderWay() int {
	if n := len(d.Attempts); n > 0 && d.Attempts[n-1].EndedAt == 0 {
		return n
	}
	return 0
}

// On returns the delivery on a channel, or nil.
func (n *Notification) On(channel string) *Delivery {
	for i := range n.Deliveries {
		if n.Deliveries[i].Channel == channel {
			return &n.Deliveries[i]
		}
	}
	return nil
}

// Bulk reports whether the notification gives way to those that a user is waiting for.
func (n *Notification) Bulk() bool { return n.Category == events.Marketing || n.CampaignID != 0 }

// Attempt decides a delivery that is due. CalledOff says that its campaign is cancelled.
func (r Rules) Attempt(n *Notification, channel string, u *User, calledOff bool, now clock.Time) event.Fact {
	d, marketing := n.On(channel), n.Category == events.Marketing
	giveUp := func(cause string) event.Fact { return n.ended(events.AttemptEnded{Channel: channel, Error: cause}) }
	switch {
	case d.UnderWay() != 0:
		lost := events.AttemptEnded{Channel: channel, Attempt: d.UnderWay(), Error: "no result was recorded in time; it may have arrived"}
		if d.mayRepeat() {
			lost.RetryAt = now
		}
		return n.ended(lost)
	case n.ExpiresAt.Passed(now):
		return giveUp("the notification expired")
	case calledOff:
		return giveUp("the campaign was cancelled")
	case marketing && u.Muted:
		return giveUp("the user muted marketing")
	case channel == events.Email && u.Email == "":
		return giveUp("the user has no email address")
	}
	if until := r.QuietUntil(u, now); marketing && until > now {
		return events.Postponed{Ref: n.Ref, Channel: channel, Until: until}
	}
	return events.AttemptBegan{Ref: n.Ref, Channel: channel, Attempt: len(d.Attempts) + 1, Deadline: now.Add(attemptTime)}
}

// Finish records an attempt's outcome, unless its deadline has already done so.
func (n *Notification) Finish(channel string, attempt int, outcome delivery.Outcome, now clock.Time) []event.Fact {
	d := n.On(channel)
	if d.UnderWay() != attempt {
		return nil
	}
	ended := events.AttemptEnded{Channel: channel, Attempt: attempt, Error: outcome.Error}
	if outcome.Result == delivery.Retry && d.mayRepeat() {
		wait := delivery.Backoff(n.NotificationID.String(), attempt-d.Earlier, outcome.RetryAfter)
		ended.RetryAt = clock.Earliest(now.Add(clock.Duration(wait.Microseconds())), n.ExpiresAt)
	}
	return []event.Fact{n.ended(ended)}
}

func (d *Delivery) mayRepeat() bool { return len(d.Attempts)-d.Earlier < delivery.MaxAttempts }

// ended completes the event with the status that it leaves the notification in.
func (n *Notification) ended(f events.AttemptEnded) events.AttemptEnded {
	states := []string{stateAfter(f)}
	for _, d := range n.Deliveries {
		if d.Channel != f.Channel {
			states = append(states, d.State)
		}
	}
	f.Ref, f.Status = n.Ref, Delivered
	if slices.Contains(states, Pending) {
		f.Status = Accepted
	} else if slices.Contains(states, Failed) {
		f.Status = Failed
	}
	return f
}

func stateAfter(f events.AttemptEnded) string {
	switch {
	case f.Error == "":
		return Delivered
	case f.RetryAt != 0:
		return Pending
	}
	return Failed
}

// Retry starts the failed deliveries over.
func (n *Notification) Retry(now clock.Time) ([]event.Fact, error) {
	failed := func(d Delivery) bool { return d.State == Failed }
	switch {
	case !slices.ContainsFunc(n.Deliveries, failed):
		return nil, problem.Conflict("nothing_failed", "This notification has no failed delivery.")
	case n.ExpiresAt.Passed(now):
		return nil, problem.Conflict("expired", "This notification expired at %s.", n.ExpiresAt)
	case slices.ContainsFunc(n.Deliveries, func(d Delivery) bool { return failed(d) && len(d.Attempts) >= maxRecorded }):
		return nil, problem.Conflict("too_many_attempts", "This notification has had %d attempts; send a new one.", maxRecorded)
	}
	return []event.Fact{events.Retried{Ref: n.Ref, Was: n.Status}}, nil
}

func (n *Notification) evolveDelivery(e *event.Event) {
	switch f := e.Fact.(type) {
	case events.AttemptBegan:
		d := n.On(f.Channel)
		d.Attempts, d.DueAt = append(d.Attempts, Attempt{At: e.At}), f.Deadline
	case events.AttemptEnded:
		d := n.On(f.Channel)
		if f.Attempt != 0 {
			d.Attempts[f.Attempt-1].EndedAt, d.Attempts[f.Attempt-1].Error = e.At, f.Error
		}
		n.Status, d.State, d.Error, d.DueAt = f.Status, stateAfter(f), f.Error, f.RetryAt
	case events.Postponed:
		n.On(f.Channel).DueAt = f.Until
	case events.Retried:
		n.Status = Accepted
		for i := range n.Deliveries {
			if d := &n.Deliveries[i]; d.State == Failed {
				d.State, d.DueAt, d.Earlier = Pending, e.At, len(d.Attempts)
			}
		}
	}
}
