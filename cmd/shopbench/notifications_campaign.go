package main

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/shopbell/shopbell/internal/load"
)

func (s *notificationsScenario) campaign(t *tour) error {
	draft, err := t.c.call(t.ctx, http.MethodPost, notificationPath+"/campaigns",
		object{"draft": true, "title": "Kettles are half price", "body": "Until midnight, with the code {{code}}."})
	if err != nil {
		return err
	}
	path := notificationPath + "/campaigns/" + draft.Get("id").Str
	file := []byte("user_id,code\n")
	for n := range s.Users {
		file = fmt.Appendf(appendBuyer(file, n), ",K%d\n", n)
	}
	upload, err := t.c.load(t.ctx, load.Job{
		Connections: 1, Count: 1, Check: expect(http.StatusOK, fmt.Sprintf(`"added":%d}`, s.Users)),
		Build: func(_ int, r *load.Request) {
			r.Method, r.Path, r.Body = http.MethodPost, append(r.Path, path+"/recipients"...), file
		},
	})
	if err != nil {
		return err
	}
	t.record(figure{name: "Campaign: uploaded users/s"}, float64(s.Users)/upload.Elapsed.Seconds())

	began := time.Now()
	state, err := t.c.call(t.ctx, http.MethodPost, path+"/start", nil)
	var waits []time.Duration
	for ; err == nil && state.Get("status").Str != "completed"; state, err = t.c.get(t.ctx, path) {
		wait, err := urgentMessage(t, fmt.Sprint("urgent-", len(waits)))
		if err != nil {
			return err
		}
		waits = append(waits, wait)
		time.Sleep(50 * time.Millisecond)
	}
	if err == nil {
		err = t.c.settle(t.ctx)
	}
	if err != nil {
		return err
	}
	t.record(figure{name: "Campaign: users/s into inboxes"}, float64(s.Users)/time.Since(began).Seconds())
	t.record(figure{name: "Campaign: longest ms for another message to reach its inbox"}, milliseconds(slices.Max(waits)))

	t.step("", min(s.Users, inboxSample), inboxUnread(1), func(n int, r *load.Request) {
		inboxRequest(r, http.MethodGet, "/users/", string(appendBuyer(nil, s.Users-1-n)), "/unread")
	})
	if t.err != nil {
		return t.err
	}
	return wantCounts(state.Get("counts"), map[string]int{"recipients": s.Users, "delivered": s.Users})
}

// urgentMessage times a transactional notification from its request until the user can see it.
func urgentMessage(t *tour, user string) (time.Duration, error) {
	began := time.Now()
	inbox, err := t.c.call(t.ctx, http.MethodPost, notificationPath+"/notifications", object{"user_id": user, "title": "Paid", "category": "transactional"})
	for ; err == nil && inbox.Get("unread").Int() == 0; inbox, err = t.c.get(t.ctx, inboxPath+"/users/"+user+"/unread") {
		if time.Since(began) > t.c.timeout {
			return 0, fmt.Errorf("a message was not in its inbox after %s", t.c.timeout)
		}
		time.Sleep(10 * time.Millisecond)
	}
	return time.Since(began), err
}
