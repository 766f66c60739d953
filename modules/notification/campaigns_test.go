package notification_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/testkit"
)

func userIDs(n int) (users []string) {
	for i := range n {
		users = append(users, fmt.Sprint("u", i))
	}
	return users
}

// campaign creates one and returns its path.
func (s shop) campaign(fields M) string {
	s.t.Helper()
	return v1 + "/campaigns/" + s.Post(v1+"/campaigns", request("", M{"user_id": nil}, fields)).Is(http.StatusCreated).Str("id")
}

func (s shop) csv() *testkit.Client { return s.With("Content-Type", "text/csv") }

func TestACampaignCountsEachUserOnceByOutcome(t *testing.T) {
	s := start(t)
	s.set("u0", M{"muted": true})
	s.set("u1", M{"daily_cap": 0})
	s.set("u2", M{"quiet_hours": M{"start": "11:00", "end": "15:00"}})
	s.send("u3", M{"dedupe_key": "spring"})
	body := M{"title": "Sale", "user_ids": append(userIDs(1100), "u7", "u1099"), "dedupe_key": "spring", "send_at": s.Clock.In(time.Hour)}
	created := s.Keyed("k").Post(v1+"/campaigns", body).Is(201).Has(M{"status": "scheduled", "counts.recipients": 1100})
	require.Equal(t, created.Body, s.Keyed("k").Post(v1+"/campaigns", body).Is(201).Body)
	path := v1 + "/campaigns/" + created.Str("id")
	s.Advance(time.Hour - time.Microsecond)
	s.Get(path).Has(M{"counts.pending": 1100})

	s.Advance(time.Microsecond)
	s.Get(path).Has(M{"status": "completed", "counts": M{
		"recipients": 1100, "pending": 0, "scheduled": 1, "accepted": 1096, "suppressed": 3, "cancelled": 0, "delivered": 1096, "failed": 0,
		"reasons": M{"muted": 1, "daily_cap": 1, "duplicate": 1},
	}})
	s.Advance(2 * time.Hour)
	s.Do(http.MethodDelete, path, nil).Has(M{"status": "completed", "counts.scheduled": 0, "counts.accepted": 1097})
	require.Len(t, s.accepted(), 1098)
	s.Get(v1 + "/campaigns").Has(M{"items.#": 1})
	s.replays(path, v1+"/users/u2/notifications")
}

func TestRecipientsComeFromFiles(t *testing.T) {
	s := start(t)
	s.saveTemplate("hello", english("Hello {{first_name|there}}", "{{code}}"))
	path := s.campaign(M{"draft": true, "template": "hello", "title": nil, "body": nil, "data": M{"code": "ALL"}})
	s.saveTemplate("hello", english("Changed", ""))
	s.Post(path+"/start", nil).Refuses(409, "no_recipients")

	const excel = "\ufeffCustomers\r\nUser ID;First Name;Code;Phone\r\n\r\n0017;Ada;;555-0100\r\nbob;;B;\r\n0017;Again;;\r\n"
	s.csv().Keyed("k").Post(path+"/recipients", excel).Is(200).Has(M{"added": 2})
	s.csv().Keyed("k").Post(path+"/recipients", "user_id\neve").Refuses(422, "idempotency_key_reused")
	s.csv().Post(path+"/recipients", excel).Has(M{"added": 0})
	s.csv().Post(path+"/recipients", "user_id\nbob\ncy").Has(M{"added": 1})
	s.Advance(time.Hour)
	s.Get(path).Has(M{"status": "draft", "counts.pending": 3})

	s.Post(path+"/start", nil).Is(200)
	s.Post(path+"/start", M{}).Is(200)
	s.Settle()
	var got []string
	for _, f := range s.accepted() {
		got = append(got, f.UserID+": "+f.Title+", "+f.Body)
	}
	require.Equal(t, []string{"0017: Hello Ada, ALL", "bob: Hello there, B", "cy: Hello there, ALL"}, got)
	s.csv().Keyed("k").Post(path+"/recipients", excel).Is(200).Has(M{"added": 2})
	s.csv().Post(path+"/recipients", excel).Refuses(409, "not_draft")
	require.NotContains(t, s.Get(v1+"/events?limit=1000").Body, "555-0100", "a column that the text does not use is not kept")
}

func TestABadFileAddsNobody(t *testing.T) {
	s := start(t)
	path := s.campaign(M{"draft": true, "title": "Hello {{name}}"})
	good := "user_id,name\n" + strings.Join(userIDs(600), ",Ada\n") + ",Ada\n"
	for cause, file := range map[string]string{
		"empty":                  "",
		"no column is named":     "customer\nada",
		"line[602].user_id":      good + ",Ada",
		"scientific":             good + "7.7E+11,Ada",
		"128 bytes":              good + strings.Repeat("x", 129) + ",Ada",
		"needs a value for name": good + "bob,",
		"over 200 characters":    good + "bob," + strings.Repeat("x", 200),
	} {
		s.csv().Post(path+"/recipients", file).Invalid(cause)
	}
	s.Get(path).Has(M{"counts.recipients": 0})
	require.Empty(t, testkit.Facts[events.RecipientsStaged](s.Shop, events.Catalog))
}

func TestRacingUploadsAddEachUserOnce(t *testing.T) {
	s := start(t)
	path := s.campaign(M{"draft": true})
	var racing sync.WaitGroup
	for _, replica := range []shop{s, s, {s.Replica(), t}} {
		racing.Go(func() {
			if reply := replica.csv().Post(path+"/recipients", "user_id\n"+strings.Join(userIDs(1200), "\n")); reply.Status != 200 {
				reply.Refuses(409, "upload_overtaken")
			}
		})
	}
	racing.Wait()
	s.Get(path).Has(M{"counts.recipients": 1200})
}

func TestCancellingStopsThoseNotReachedAndThoseWhoWait(t *testing.T) {
	s := start(t)
	s.set("u0", M{"quiet_hours": M{"start": "11:00", "end": "15:00"}})
	running, later := s.campaign(M{"user_ids": userIDs(3)}), s.campaign(M{"user_ids": userIDs(3), "send_at": s.Clock.In(time.Hour)})
	s.Settle()
	for _, path := range []string{running, later, later} {
		s.Do(http.MethodDelete, path, nil).Is(200).Has(M{"status": "cancelled"})
	}
	s.Settle()
	s.Get(running).Has(M{"counts.accepted": 2, "counts.scheduled": 0, "counts.cancelled": 1})
	s.Get(later).Has(M{"counts.pending": 0, "counts.cancelled": 3})
	s.Post(later+"/start", nil).Refuses(409, "campaign_cancelled")
	s.Advance(24 * time.Hour)
	require.Len(t, s.accepted(), 2)
	s.replays(running, later)
}

func TestRecipientsWhoWillNeverBeSentToAreNotKept(t *testing.T) {
	s := start(t)
	stored := func() (n int) {
		require.NoError(t, s.Service.Journal(events.Catalog.Module).DB.NewSelect().Table("notification_pages").ColumnExpr("count(*)").Scan(t.Context(), &n))
		return n
	}
	kept, cancelled := s.campaign(M{"draft": true, "user_ids": userIDs(1)}), s.campaign(M{"draft": true, "user_ids": userIDs(600)})
	s.csv().Post(cancelled+"/recipients", "user_id\nada").Is(200)
	// This is what a crash during an upload leaves.
	s.Publish(events.Catalog, events.RecipientsStaged{PageRef: events.PageRef{ListID: id.New('l', 1)}, Recipients: []events.Recipient{{UserID: "bob"}}})
	require.Equal(t, 5, stored())
	s.Do(http.MethodDelete, cancelled, nil).Is(200)
	require.Equal(t, 2, stored())
	s.Advance(time.Hour)
	require.Equal(t, 1, stored())
	s.Rebuild()
	require.Equal(t, 1, stored())
	s.Post(kept+"/start", nil).Is(200)
	s.Settle()
	require.Len(t, s.accepted(), 1)
	require.Zero(t, stored())
}
