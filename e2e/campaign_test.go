package e2e_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/webhook/webhooktest"
)

// It takes over 20 s, since the attempts that the kill cuts off wait for their deadline.
func TestACampaignThatIsKilledHalfwayReachesEveryone(t *testing.T) {
	t.Parallel()
	const users, workers = 1000, 32
	hook := webhooktest.New(t)
	var answered atomic.Int64
	hook.AnswerWith(func(_ http.ResponseWriter, r *http.Request) {
		if answered.Add(1) > users/2 {
			<-r.Context().Done()
		}
	})
	s := serve(t, "--webhook-url="+hook.URL, "--webhook-secret="+hook.Secret)
	ids := make([]string, users)
	for i := range ids {
		ids[i] = fmt.Sprint("user", i)
	}
	path := "/v1/notification/campaigns/" + s.Post("/v1/notification/campaigns", M{"title": "Sale", "user_ids": ids}).Is(201).Str("id")

	// Once every worker is stuck, all before them have been recorded.
	hook.Wait(users/2 + workers)
	s.restart(t, func() error {
		defer hook.Answer(http.StatusOK)
		return s.Process.Kill()
	})
	testkit.Await(t, "every user to be reached", func() (bool, any) {
		campaign := s.Get(path)
		return campaign.Int("counts.delivered") == users, campaign.Body
	})

	requests, idOf := hook.Requests(), map[string]string{}
	for _, r := range requests {
		user := gjson.GetBytes(r.Body, "data.user_id").Str
		if first, repeated := idOf[user]; repeated {
			require.Equal(t, first, r.ID)
		}
		idOf[user] = r.ID
	}
	require.Len(t, idOf, users)
	require.Len(t, requests, users+workers, "only those in flight repeat")
	s.AwaitSettled()
	for _, user := range ids {
		s.Get("/v1/inbox/users/" + user + "/unread").Has(M{"unread": 1})
	}
}
