package notification_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/notification"
	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/delivery"
	"github.com/shopbell/shopbell/platform/mail/mailtest"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/webhook/webhooktest"
)

var (
	byWebhook     = M{"channels": []string{"webhook"}}
	transactional = M{"category": "transactional"}
)

func startWired(t *testing.T) (shop, *webhooktest.Receiver, *mailtest.Server) {
	hook, smtp := webhooktest.New(t), mailtest.New(t)
	return startWith(t, notification.Config{
		WebhookURL: hook.URL, WebhookSecret: hook.Secret,
		SMTPURL: smtp.Config.URL, MailFrom: smtp.Config.From, SMTPRoots: smtp.Config.RootCAs,
	}), hook, smtp
}

// awaitEnded waits until the first delivery has had n attempts, all with a result.
func (s shop) awaitEnded(sent *testkit.Reply, n int) *testkit.Reply {
	s.t.Helper()
	return s.await(sent, "deliveries.0.attempts.#.ended_at|#", fmt.Sprint(n))
}

func TestOneSendReachesEveryChannelAndCountsOnce(t *testing.T) {
	s, hook, smtp := startWired(t)
	s.set("ada", M{"email": "ada@example.com"})
	const subject = "抢购 🎉\r\nBcc: eve@example.com"
	sent := s.send("ada", M{"title": subject, "link": "https://shop.example/sale"})
	s.await(sent, "status", "delivered").Has(M{"deliveries.#.channel": []string{"in_app", "webhook", "email"}, "deliveries.#.attempts.#": []int{1, 1, 1}})

	posted := hook.Wait(1)[0]
	require.Equal(t, sent.Str("id"), posted.ID)
	require.JSONEq(t, fmt.Sprintf(`{"type": "notification", "timestamp": "2030-06-03T12:00:00Z", "data": {"id": %q, "user_id": "ada",
		"category": "marketing", "title": %q, "body": "Half price", "link": "https://shop.example/sale"}}`, posted.ID, subject), string(posted.Body))
	email := smtp.Wait(1)[0]
	require.Equal(t, []any{"ada@example.com", subject, "Half price\n\nhttps://shop.example/sale", true}, []any{email.To, email.Subject, email.Body, email.TLS})
	require.Empty(t, email.Header.Get("Bcc"))
	s.Get(v1 + "/users/ada/quota").Has(M{"used": 1})
	s.Post(pathOf(sent)+"/retry", nil).Refuses(409, "nothing_failed")

	s.await(s.send("bob"), "status", "delivered").Has(M{"deliveries.#.channel": []string{"in_app", "webhook"}})
	story := s.Get(v1 + "/events?stream=" + sent.Str("id")).Str("items.0.correlation_id")
	s.Get(v1 + "/events?correlation_id=" + story).Has(M{"items.#": 5})
}

func TestAReceiverThatAlwaysFailsGetsTheSetAttemptsAcrossRestarts(t *testing.T) {
	s, hook, _ := startWired(t)
	hook.Answer(http.StatusInternalServerError)
	sent := s.send("ada", byWebhook)
	for n := 1; n < delivery.MaxAttempts; n++ {
		next := s.awaitEnded(sent, n).Has(M{"status": "accepted"}).Get("deliveries.0.next_attempt_at").Time()
		s.Stop()
		require.Len(t, hook.Requests(), n)
		s.Clock.Set(next)
		s.Start()
	}
	s.await(sent, "status", "failed").Has(M{"deliveries.0.attempts.9.error": "the receiver answered 500 Internal Server Error"})
	s.Advance(72 * time.Hour)
	require.Len(t, hook.Requests(), delivery.MaxAttempts)
	s.Get(v1 + "/notifications?status=failed").Has(M{"items.#": 1})

	hook.Answer(http.StatusOK)
	s.Post(pathOf(sent)+"/retry", M{}).Is(200).Has(M{"status": "accepted"})
	s.await(sent, "status", "delivered")
	for _, again := range hook.Requests() {
		require.Equal(t, []any{sent.Str("id"), hook.Requests()[0].Body}, []any{again.ID, again.Body})
	}
	s.replays(pathOf(sent))
	require.Len(t, hook.Requests(), delivery.MaxAttempts+1, "a replay sends nothing")
}

func TestARedirectIsNotFollowed(t *testing.T) {
	s, hook, _ := startWired(t)
	second := webhooktest.New(t)
	hook.AnswerWith(http.RedirectHandler(second.URL, http.StatusTemporaryRedirect).ServeHTTP)
	require.Contains(t, s.awaitEnded(s.send("ada", byWebhook), 1).Str("deliveries.0.error"), "redirects are not followed")
	require.Empty(t, second.Requests())
}

func TestARefusedEmailIsRetriedAtTheCorrectedAddress(t *testing.T) {
	s, hook, smtp := startWired(t)
	smtp.Refuse(550)
	s.set("ada", M{"email": "typo@example.com"})
	sent := s.send("ada")
	s.await(sent, "status", "failed").Has(M{"deliveries.#.state": []string{"delivered", "delivered", "failed"}})
	smtp.Refuse(0)
	s.set("ada", M{"email": "ada@example.com"})
	s.Post(pathOf(sent)+"/retry", nil).Is(200)
	s.await(sent, "status", "delivered")
	require.Equal(t, "ada@example.com", smtp.Wait(1)[0].To)
	require.Len(t, hook.Requests(), 1)
}

func TestLaterAttemptsRespectQuietHoursAndExpiry(t *testing.T) {
	s, hook, _ := startWired(t)
	hook.Answer(http.StatusServiceUnavailable)
	s.set("ada", M{"quiet_hours": M{"start": "12:01", "end": "13:00"}})
	quiet, brief := s.send("ada", byWebhook), s.send("bob", byWebhook, M{"expires_at": s.Clock.In(time.Second)})
	s.awaitEnded(quiet, 1)
	s.awaitEnded(brief, 1)
	hook.Answer(http.StatusOK)
	s.Advance(time.Minute)
	s.read(quiet).Has(M{"deliveries.0.next_attempt_at": "2030-06-03T13:00:00Z"})
	s.read(brief).Has(M{"status": "failed", "deliveries.0.error": "the notification expired"})
	s.Post(pathOf(brief)+"/retry", nil).Refuses(409, "expired")
	s.Advance(time.Hour)
	s.await(quiet, "status", "delivered")
	require.Len(t, hook.Requests(), 3)
}

func TestAnAttemptWithNoResultIsRepeatedAtItsDeadline(t *testing.T) {
	s, hook, _ := startWired(t)
	release := hook.Hang()
	sent := s.send("ada", byWebhook)
	hook.Wait(1)
	s.Advance(19 * time.Second)
	s.read(sent).Has(M{"deliveries.0.attempts.#": 1})
	s.Advance(time.Second)
	require.Equal(t, sent.Str("id"), hook.Wait(2)[1].ID)
	release()
	require.Contains(t, s.await(sent, "status", "delivered").Str("deliveries.0.attempts.0.error"), "no result")
}

func TestAHangingReceiverHoldsUpNothingElse(t *testing.T) {
	s, hook, smtp := startWired(t)
	hook.Hang()
	s.set("ada", M{"email": "ada@example.com"})
	const lane = 32
	for range lane + 8 {
		s.send("ada", transactional)
	}
	smtp.Wait(lane + 8)
	hook.Wait(lane)
	s.Settle()
	require.Len(t, hook.Requests(), lane, "the rest wait in SQL")

	s.Restart()
	stopped := 0
	for _, ended := range testkit.Facts[events.AttemptEnded](s.Shop, events.Catalog) {
		if ended.Error == "the server stopped before the receiver answered" && ended.RetryAt != 0 {
			stopped++
		}
	}
	require.Equal(t, lane, stopped, "shutdown does not wait for their timeout")
	hook.Wait(lane + 8)
}

func TestACampaignsBacklogDoesNotDelayOtherWebhooks(t *testing.T) {
	s, hook, _ := startWired(t)
	release := hook.Hang()
	path := s.campaign(M{"user_ids": userIDs(100), "category": "transactional"})
	stuck := len(hook.Wait(32))
	hook.Answer(http.StatusOK)
	s.await(s.send("ada", transactional), "status", "delivered")

	s.Do(http.MethodDelete, path, nil).Is(200)
	release()
	testkit.Await(t, "the backlog to be given up", func() (bool, any) {
		counts := s.Get(path)
		return counts.Int("counts.delivered") == 32 && counts.Int("counts.failed") == 68, counts.Body
	})
	require.Len(t, hook.Requests(), stuck+1)
	s.replays(path)
}
