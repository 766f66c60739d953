// Package notice decides whether and when a notification goes out, and follows it to delivery.
package notice

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
)

// Rules are the shop's settings, which a user's own override.
type Rules struct {
	DailyCap int
	Zone     *time.Location
	Locale   string
	Channels []string // those that are set up
}

// CheckTerms refuses terms that no notification could meet. At is where they are in the request.
func (r Rules) CheckTerms(at string, t events.Terms) error {
	for _, channel := range t.Channels {
		if !slices.Contains(r.Channels, channel) {
			return problem.Invalid(at+".channels", "%s is not set up on this server", channel)
		}
	}
	if t.ExpiresAt != 0 && t.ExpiresAt <= t.SendAt {
		return problem.Invalid(at+".expires_at", "expected a time after send_at")
	}
	if t.DedupeKey != "" {
		if err := id.CheckName(t.DedupeKey); err != nil {
			return problem.Invalid(at+".dedupe_key", "%v", err)
		}
	}
	return nil
}

// Compose puts a text and its terms together.
func Compose(ref events.Ref, template string, text events.Text, t events.Terms) events.Message {
	return events.Message{
		Ref: ref, Template: template, Title: text.Title, Body: text.Body, Link: text.Link,
		Category: cmp.Or(t.Category, events.Marketing), Channels: t.Channels,
		SendAt: t.SendAt, ExpiresAt: t.ExpiresAt, DedupeKey: t.DedupeKey, Defer: t.OnCap == "defer",
	}
}

// Send decides a new notification. Duplicate says that another holds its dedupe key.
func (r Rules) Send(m events.Message, u *User, duplicate bool, now clock.Time) event.Fact {
	asked := m.SendAt
	m.SendAt = 0
	switch {
	case duplicate:
		return events.Suppressed{Message: m, Reason: events.Duplicate}
	case asked > now:
		return wait(m, asked, "")
	}
	return r.Release(m, u, now)
}

// Release decides a notification whose time has come, by the user's settings as they are now.
func (r Rules) Release(m events.Message, u *User, now clock.Time) event.Fact {
	channels := r.reaching(u, m.Channels)
	marketing := m.Category == events.Marketing
	switch {
	case m.ExpiresAt.Passed(now):
		return events.Suppressed{Message: m, Reason: events.Expired}
	case marketing && u.Muted:
		return events.Suppressed{Message: m, Reason: events.Muted}
	case len(channels) == 0:
		return events.Suppressed{Message: m, Reason: events.Unreachable}
	}
	if marketing {
		if until := r.QuietUntil(u, now); until > now {
			return wait(m, until, events.Quiet)
		}
		quota := r.Quota(u, now)
		switch {
		case quota.Remaining > 0:
			m.Quota = events.Spent{Used: quota.Used + 1, ResetsAt: quota.ResetsAt}
		case m.Defer && quota.Limit > 0:
			return wait(m, quota.ResetsAt, events.DailyCap)
		default:
			return events.Suppressed{Message: m, Reason: events.DailyCap}
		}
	}
	m.Channels = channels
	return events.Accepted(m)
}

func wait(m events.Message, until clock.Time, reason string) event.Fact {
	switch {
	case m.ExpiresAt.Passed(until):
		return events.Suppressed{Message: m, Reason: events.Expired}
	case m.SendAt != 0:
		return events.Rescheduled{Ref: m.Ref, SendAt: until, Reason: reason}
	}
	m.SendAt = until
	return events.Scheduled{Message: m, Reason: reason}
}

func (r Rules) reaching(u *User, asked []string) (channels []string) {
	for _, channel := range r.Channels {
		if (len(asked) == 0 || slices.Contains(asked, channel)) && (channel != events.Email || u.Email != "") {
			channels = append(channels, channel)
		}
	}
	return channels
}
