package notice_test

import (
	"flag"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed overrides it
	os.Exit(m.Run())
}

var rules = notice.Rules{DailyCap: 2, Zone: time.UTC, Channels: []string{events.InApp, events.Email}}

func at(text string) (t clock.Time) {
	if err := t.UnmarshalText([]byte(text)); err != nil {
		panic(err)
	}
	return t
}

func TestSend(t *testing.T) {
	now, midnight, morning := at("2030-06-03T23:00:00Z"), at("2030-06-04T00:00:00Z"), at("2030-06-04T08:00:00Z")
	full := notice.User{Spent: events.Spent{Used: 2, ResetsAt: midnight}, SentAt: now}
	asleep := notice.User{Settings: events.Settings{QuietHours: events.QuietHours{Start: "22:00", End: "08:00"}}}
	muted := notice.User{Settings: events.Settings{Muted: true}}
	urgent := events.Terms{Category: events.Transactional}
	for name, c := range map[string]struct {
		given          notice.User
		duplicate      bool
		when           events.Terms
		status, reason string
		until          clock.Time
	}{
		"a stranger":                {status: notice.Delivered},
		"a time that has passed":    {when: events.Terms{SendAt: now - 1}, status: notice.Delivered},
		"a later time":              {given: full, when: events.Terms{SendAt: now + 1}, status: notice.Scheduled, until: now + 1},
		"a taken key":               {duplicate: true, when: events.Terms{SendAt: morning}, status: notice.Suppressed, reason: events.Duplicate},
		"expiring now":              {when: events.Terms{ExpiresAt: now}, status: notice.Suppressed, reason: events.Expired},
		"at the cap":                {given: full, status: notice.Suppressed, reason: events.DailyCap},
		"at the cap, deferring":     {given: full, when: events.Terms{OnCap: "defer"}, status: notice.Scheduled, reason: events.DailyCap, until: midnight},
		"at the cap, transactional": {given: full, when: urgent, status: notice.Delivered},
		"deferring past the expiry": {given: full, when: events.Terms{OnCap: "defer", ExpiresAt: midnight}, status: notice.Suppressed, reason: events.Expired},
		"deferring with a cap of 0": {given: notice.User{Settings: events.Settings{DailyCap: new(0)}}, when: events.Terms{OnCap: "defer"}, status: notice.Suppressed, reason: events.DailyCap},
		"asleep":                    {given: asleep, status: notice.Scheduled, reason: events.Quiet, until: morning},
		"asleep, transactional":     {given: asleep, when: urgent, status: notice.Delivered},
		"muted":                     {given: muted, status: notice.Suppressed, reason: events.Muted},
		"muted, transactional":      {given: muted, when: urgent, status: notice.Delivered},
		"email with no address":     {when: events.Terms{Channels: []string{events.Email}}, status: notice.Suppressed, reason: events.Unreachable},
		"email with an address":     {given: notice.User{Settings: events.Settings{Email: "a@example.com"}}, status: notice.Accepted},
	} {
		t.Run(name, func(t *testing.T) {
			fact := rules.Send(notice.Compose(events.Ref{}, "", events.Text{}, c.when), &c.given, c.duplicate, now)
			var n notice.Notification
			n.Evolve(&event.Event{At: now, Fact: fact})
			require.True(t, notice.Opens(fact))
			require.Equal(t, []any{c.status, c.reason, c.until}, []any{n.Status, n.Reason, n.SendAt})
		})
	}
}

func TestQuietHoursEndOnTheUsersClock(t *testing.T) {
	for name, c := range map[string]struct{ start, now, until string }{
		"before they start":        {"22:00", "2030-06-03T21:59:59+02:00", "2030-06-03T21:59:59+02:00"},
		"as they start":            {"22:00", "2030-06-03T22:00:00+02:00", "2030-06-04T02:30:00+02:00"},
		"as they end":              {"22:00", "2030-06-04T02:30:00+02:00", "2030-06-04T02:30:00+02:00"},
		"within one day":           {"01:00", "2030-06-04T01:10:00.5+02:00", "2030-06-04T02:30:00+02:00"},
		"the end is skipped":       {"22:00", "2030-03-30T23:00:00+01:00", "2030-03-31T03:00:00+02:00"},
		"the end is repeated":      {"22:00", "2030-10-26T23:00:00+02:00", "2030-10-27T02:30:00+02:00"},
		"in the hour that repeats": {"22:00", "2030-10-27T02:10:00+01:00", "2030-10-27T02:30:00+01:00"},
	} {
		u := &notice.User{Settings: events.Settings{TimeZone: "Europe/Berlin", QuietHours: events.QuietHours{Start: c.start, End: "02:30"}}}
		require.Equal(t, at(c.until).String(), rules.QuietUntil(u, at(c.now)).String(), name)
	}
}

var zones = rapid.SampledFrom([]string{"UTC", "America/Los_Angeles", "America/Santiago", "Asia/Kathmandu", "Pacific/Kiritimati", "Pacific/Pago_Pago"})

func TestMovingNeverGivesAllowance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now, u := at("2030-03-08T00:00:00Z"), &notice.User{}
		t.Repeat(map[string]func(*rapid.T){
			"wait": func(t *rapid.T) {
				now = now.Add(clock.Minute * clock.Duration(rapid.IntRange(1, 900).Draw(t, "minutes")))
			},
			"send": func(*rapid.T) {
				if f, ok := rules.Send(events.Message{Category: events.Marketing}, u, false, now).(events.Accepted); ok {
					u.Spent, u.SentAt = f.Quota, now
				}
			},
			"move": func(t *rapid.T) {
				u.TimeZone = zones.Draw(t, "zone")
				today := func(t clock.Time) string { return t.Std().In(rules.ZoneOf(u)).Format(time.DateOnly) }
				if now < u.Spent.ResetsAt || today(now) == today(u.SentAt) {
					require.Equal(t, u.Spent.Used, rules.Quota(u, now).Used)
				}
			},
		})
	})
}
