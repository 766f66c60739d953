package notification_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAScheduledSendIsNeverEarlyAndCountsWhenSent(t *testing.T) {
	s := start(t)
	sent := s.send("ada", M{"send_at": s.Clock.In(time.Hour)}).Has(M{"status": "scheduled"})
	later := s.Clock.In(24 * time.Hour)
	s.Do(http.MethodPatch, pathOf(sent), M{"send_at": later}).Is(200).Has(M{"send_at": later})
	s.Do(http.MethodPatch, pathOf(sent), M{"send_at": nil}).Invalid("send_at")
	s.Advance(24*time.Hour - time.Microsecond)
	s.Get(v1 + "/notifications?status=scheduled").Has(M{"items.#.id": []string{sent.Str("id")}})
	s.Get(v1 + "/users/ada/quota").Has(M{"used": 0})
	s.Advance(time.Microsecond)
	s.read(sent).Has(M{"status": "delivered", "sent_at": later, "deliveries.#.channel": []string{"in_app"}})
	s.Get(v1 + "/users/ada/quota").Has(M{"used": 1})
	s.Do(http.MethodPatch, pathOf(sent), M{"send_at": later}).Refuses(409, "not_scheduled")
	s.Do(http.MethodDelete, pathOf(sent), nil).Refuses(409, "not_scheduled")
	s.replays(pathOf(sent))
}

func TestADedupeKeyIsHeldWhileItsNotificationMayStillGo(t *testing.T) {
	s := start(t)
	later := M{"send_at": s.Clock.In(time.Hour), "dedupe_key": "k"}
	first := s.send("ada", later)
	s.send("ada", later).Has(M{"reason": "duplicate"})
	s.send("bob", later).Has(M{"status": "scheduled"})
	for range 2 {
		s.Do(http.MethodDelete, pathOf(first), nil).Is(200).Has(M{"status": "cancelled"})
	}
	second := s.send("ada", later).Has(M{"status": "scheduled"})
	s.set("ada", M{"muted": true})
	s.Advance(time.Hour)
	s.read(second).Has(M{"status": "suppressed", "reason": "muted"})
	s.Rebuild()
	s.set("ada", M{"muted": false})
	s.send("ada", later).Has(accepted)
	s.send("bob", later).Has(M{"reason": "duplicate"})
	require.Len(t, s.accepted(), 2)
}

func TestWhatFellDueWhileStoppedGoesUnlessExpired(t *testing.T) {
	s := start(t)
	kept := s.send("ada", M{"send_at": s.Clock.In(time.Hour)})
	stale := s.send("ada", M{"send_at": s.Clock.In(time.Hour), "expires_at": s.Clock.In(2 * time.Hour)})
	s.Do(http.MethodPatch, pathOf(stale), M{"send_at": s.Clock.In(2 * time.Hour)}).Invalid("send_at")
	s.Stop()
	s.Clock.Advance(3 * time.Hour)
	s.Start()
	s.await(kept, "status", "delivered")
	s.await(stale, "reason", "expired")
}

func TestDeferredSendsWaitForEachDaysAllowance(t *testing.T) {
	s := start(t)
	for range 4 {
		s.send("ada", M{"on_cap": "defer"})
	}
	s.send("ada", M{"on_cap": "defer"}).Has(M{"status": "scheduled", "reason": "daily_cap", "send_at": "2030-06-04T00:00:00Z"})
	for _, want := range []int{2, 4, 5} {
		require.Len(t, s.accepted(), want)
		s.Advance(24 * time.Hour)
	}
}

func TestQuietHoursThatEndInASkippedOrRepeatedHour(t *testing.T) {
	for evening, morning := range map[string]string{
		"2030-03-30T23:00:00+01:00": "2030-03-31T01:00:00Z",
		"2030-10-26T23:00:00+02:00": "2030-10-27T00:30:00Z",
	} {
		s := start(t)
		s.setClock(evening)
		s.set("ada", M{"time_zone": "Europe/Berlin", "quiet_hours": M{"start": "22:00", "end": "02:30"}})
		sent := s.send("ada").Has(M{"status": "scheduled", "reason": "quiet_hours"})
		for range 12 {
			s.Advance(30 * time.Minute)
		}
		s.read(sent).Has(M{"sent_at": morning})
		require.Len(t, s.accepted(), 1)
	}
}

func TestKeysAndBatches(t *testing.T) {
	s := start(t)
	first := s.Keyed("k").Post(v1+"/notifications", request("ada")).Is(201)
	s.Restart()
	require.Equal(t, first.Body, s.Keyed("k").Post(v1+"/notifications", request("ada")).Is(201).Body)

	keyed := request("ada", M{"idempotency_key": "item"})
	batch := s.Post(v1+"/notifications/batch", M{"requests": []M{keyed, keyed, request("ada", M{"link": "nowhere"}), request("ada")}}).Is(200)
	batch.Has(M{
		"results.#.status": []any{"accepted", "accepted", 422, "suppressed"},
		"results.1.id":     batch.Str("results.0.id"), "results.2.errors.0.location": "body.requests[2].link",
	})
	require.Len(t, s.All(v1+"/users/ada/notifications?limit=1"), 3)
}
