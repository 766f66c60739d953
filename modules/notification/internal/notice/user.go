package notice

import (
	"cmp"
	"time"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/clock"
)

// User is someone who has settings or has had marketing. The zero User is anyone else.
type User struct {
	ID string `json:"id"`
	events.Settings
	Spent  events.Spent `json:"spent,omitzero"`
	SentAt clock.Time   `json:"sent_at,omitzero"` // of the last marketing
}

// Quota is a user's allowance of marketing for today.
type Quota struct {
	Limit     int        `json:"limit"`
	Used      int        `json:"used"`
	Remaining int        `json:"remaining"`
	ResetsAt  clock.Time `json:"resets_at"`
}

// Quota counts what was spent until its day has ended both in the zone that it
// was spent in and in the user's present one, so moving gains nothing.
func (r Rules) Quota(u *User, now clock.Time) Quota {
	zone := r.ZoneOf(u)
	q := Quota{Limit: r.DailyCap, ResetsAt: clock.NextMidnight(now, zone)}
	if u.DailyCap != nil {
		q.Limit = *u.DailyCap
	}
	if u.Spent.Used > 0 {
		if ends := max(u.Spent.ResetsAt, clock.NextMidnight(u.SentAt, zone)); now < ends {
			q.Used, q.ResetsAt = u.Spent.Used, ends
		}
	}
	q.Remaining = max(q.Limit-q.Used, 0)
	return q
}

// ZoneOf returns the user's zone, or the shop's.
func (r Rules) ZoneOf(u *User) *time.Location {
	if u.TimeZone != "" {
		if zone, err := clock.Zone(u.TimeZone); err == nil {
			return zone
		}
	}
	return r.Zone
}

// LocaleOf returns the user's locale, or the shop's.
func (r Rules) LocaleOf(u *User) string { return cmp.Or(u.Locale, r.Locale) }

// QuietUntil returns the first instant from now on at which the user's clock
// shows a time outside their quiet hours.
func (r Rules) QuietUntil(u *User, now clock.Time) clock.Time {
	if u.QuietHours == (events.QuietHours{}) {
		return now
	}
	const day = 24 * time.Hour
	start, _ := time.Parse("15:04", u.QuietHours.Start) // checked when saved
	end, _ := time.Parse("15:04", u.QuietHours.End)
	sinceStart := func(t time.Time) time.Duration { return (timeOfDay(t) - timeOfDay(start) + day) % day }

	at := now.Std().In(r.ZoneOf(u))
	for sinceStart(at) < sinceStart(end) {
		next := at.Add(sinceStart(end) - sinceStart(at))
		// Look again when the clocks change, since they may skip the end or go back.
		if _, change := at.ZoneBounds(); change.After(at) && change.Before(next) {
			next = change
		}
		at = next
	}
	return clock.From(at)
}

func timeOfDay(t time.Time) time.Duration {
	hour, minute, second := t.Clock()
	return time.Duration(hour*3600+minute*60+second)*time.Second + time.Duration(t.Nanosecond())
}
