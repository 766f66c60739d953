package notification_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/shopbell/shopbell/modules/notification"
	"github.com/shopbell/shopbell/platform/clock"
)

var (
	accepted = M{"status": "accepted", "reason": nil}
	capped   = M{"status": "suppressed", "reason": "daily_cap"}
)

func TestTheCapFollowsTheUsersDay(t *testing.T) {
	s := start(t)
	s.set("ada", M{"time_zone": "America/Los_Angeles"})
	for i, at := range []string{"01T16:00", "01T16:30", "01T17:30", "02T00:01"} {
		s.setClock("2030-07-" + at + ":00-07:00")
		s.send("ada").Has([]M{accepted, accepted, capped, accepted}[i])
	}
	s.Get(v1 + "/users/ada/quota").Has(M{"limit": 2, "used": 1, "remaining": 1, "resets_at": "2030-07-03T07:00:00Z"})
	s.Get(v1 + "/users/ada/notifications").Has(M{"items.#.status": []string{"delivered", "suppressed", "delivered", "delivered"}, "items.1.reason": "daily_cap"})
	s.Get(v1 + "/users/ada/notifications?status=suppressed").Has(M{"items.#": 1})
	s.replays(v1+"/users/ada/quota", v1+"/users/ada/notifications", v1+"/users/ada")
}

func TestTheShopsSettingsAreTheDefault(t *testing.T) {
	s := start(t)
	s.Config.Deployment.TimeZone = "Asia/Shanghai"
	s.Restart(modules(notification.Config{DailyCap: new(0)})...)
	s.Get(v1 + "/users/ada/quota").Has(M{"limit": 0, "resets_at": "2030-06-03T16:00:00Z"})
	s.send("ada").Has(capped)
	s.set("ada", M{"daily_cap": 1, "locale": "zh_cn"})
	s.Get(v1 + "/users/ada").Has(M{"@this": M{"daily_cap": 1, "locale": "zh-CN", "muted": false}})
	s.send("ada").Has(accepted)
}

func TestChangingZoneGivesNoNewAllowance(t *testing.T) {
	s := start(t) // noon UTC
	s.send("ada").Has(accepted)
	s.send("ada").Has(accepted)                        // the same text counts again
	s.set("ada", M{"time_zone": "Pacific/Kiritimati"}) // where it is tomorrow
	s.send("ada").Has(capped)
	s.set("ada", M{"time_zone": "America/Los_Angeles"})
	s.setClock("2030-06-03T23:59:00-07:00")
	s.send("ada").Has(capped)
	s.Advance(time.Minute)
	s.send("ada").Has(accepted)
}

func TestRacingSendsOnTwoReplicas(t *testing.T) {
	s := start(t)
	replicas := []shop{s, {s.Replica(), t}}
	var racing sync.WaitGroup
	for i := range 50 {
		racing.Go(func() { replicas[i%2].send("same", M{"dedupe_key": "k"}) })
		racing.Go(func() { replicas[i%2].send("different", M{"dedupe_key": fmt.Sprint(i)}) })
	}
	racing.Wait()
	got := map[string]int{}
	for _, f := range s.accepted() {
		got[f.UserID]++
	}
	require.Equal(t, map[string]int{"same": 1, "different": 2}, got)
	s.Get(v1 + "/users/same/notifications?limit=50").Has(M{`items.#(reason=="duplicate")#|#`: 49})
}

func TestTheCapAgreesWithAPlainModel(t *testing.T) {
	s, run := start(t), 0
	rapid.Check(t, func(rt *rapid.T) {
		run++
		s.setClock("2030-03-08T12:00:00Z") // before Los Angeles changes its clocks
		user := fmt.Sprint("user", run)
		name := rapid.SampledFrom([]string{"UTC", "America/Los_Angeles", "Asia/Kathmandu", "Pacific/Kiritimati"}).Draw(rt, "zone")
		zone, _ := clock.Zone(name)
		limit, sent, keys := 2, map[string]int{}, map[string]bool{}
		today := func() string { return s.Clock.Now().Std().In(zone).Format(time.DateOnly) }
		s.set(user, M{"time_zone": name})
		send := func(rt *rapid.T) {
			category := rapid.SampledFrom([]string{"marketing", "marketing", "transactional"}).Draw(rt, "category")
			key, want := rapid.SampledFrom([]string{"", "", "a", "b"}).Draw(rt, "key"), ""
			switch {
			case key != "" && keys[key]:
				want = "duplicate"
			case category == "transactional":
				keys[key] = true
			case sent[today()] >= limit:
				want = "daily_cap"
			default:
				keys[key] = true
				sent[today()]++
			}
			require.Equal(rt, want, s.send(user, M{"category": category, "dedupe_key": key}).Str("reason"))
		}
		rt.Repeat(map[string]func(*rapid.T){
			"send": send, "send again": send,
			"wait": func(rt *rapid.T) {
				s.Clock.Advance(time.Duration(rapid.IntRange(1, 60).Draw(rt, "quarters")) * 15 * time.Minute)
			},
			"set the cap": func(rt *rapid.T) {
				limit = rapid.IntRange(0, 4).Draw(rt, "cap")
				s.set(user, M{"time_zone": name, "daily_cap": limit})
			},
			"": func(rt *rapid.T) {
				quota := s.Get(v1 + "/users/" + user + "/quota")
				require.EqualValues(rt, sent[today()], quota.Int("used"))
				require.EqualValues(rt, max(limit-sent[today()], 0), quota.Int("remaining"))
			},
		})
	})
}
