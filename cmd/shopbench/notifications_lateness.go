package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/internal/load"
	"github.com/shopbell/shopbell/platform/clock"
)

// lateness reads the logs afterwards, so that watching does not slow what is watched.
func (s *notificationsScenario) lateness(t *tour) error {
	count, gap := s.Rate*s.Seconds, time.Second/time.Duration(s.Rate)
	first := time.Now().Add(2*time.Second + time.Duration(count)*time.Second/3000)
	t.step("", count, expect(http.StatusCreated, `"scheduled"`), func(n int, r *load.Request) {
		r.Method, r.Path = http.MethodPost, append(r.Path, notificationPath+"/notifications"...)
		r.Body = fmt.Appendf(r.Body, `{"user_id":"%s",%s,"send_at":"%s"}`,
			appendBuyer(nil, n), notificationText, first.Add(time.Duration(n)*gap).Format(time.RFC3339Nano))
	})
	if t.err != nil {
		return t.err
	}
	if err := clock.Pause(t.ctx, time.Until(first.Add(time.Duration(count)*gap+time.Second))); err != nil {
		return err
	}
	if err := t.c.settle(t.ctx); err != nil {
		return err
	}

	due := map[string]time.Time{} // by the event that accepted it
	var accepted, arrived load.Latencies
	err := t.c.eachEvent(t.ctx, "notification", func(e gjson.Result) {
		if e.Get("type").Str == "notification.accepted" {
			at := e.Get("data.send_at").Time()
			due["notification:"+e.Get("position").Raw], accepted = at, append(accepted, e.Get("at").Time().Sub(at))
		}
	})
	if err == nil {
		err = t.c.eachEvent(t.ctx, "inbox", func(e gjson.Result) {
			if at, ok := due[e.Get("causation_id").Str]; ok {
				arrived = append(arrived, e.Get("at").Time().Sub(at))
			}
		})
	}
	switch {
	case err != nil:
		return err
	case len(accepted) != count || len(arrived) != count:
		return fmt.Errorf("of %d scheduled sends, %d were accepted and %d reached the inbox", count, len(accepted), len(arrived))
	case slices.Min(accepted) < 0:
		return fmt.Errorf("a scheduled send went %s early", -slices.Min(accepted))
	}
	t.record(figure{name: "Scheduled sends: p99 ms until decided, none early"}, milliseconds(accepted.Percentile(99)))
	t.record(figure{name: "Scheduled sends: p99 ms until durable and taken by the inbox"}, milliseconds(arrived.Percentile(99)))
	return nil
}

// eachEvent visits a module's log, oldest first.
func (c *client) eachEvent(ctx context.Context, module string, visit func(gjson.Result)) error {
	for after := "0"; ; {
		page, err := c.get(ctx, "/v1/"+module+"/events?limit=1000&after="+after)
		items := page.Get("items").Array()
		if err != nil || len(items) == 0 {
			return err
		}
		for _, e := range items {
			visit(e)
		}
		after = items[len(items)-1].Get("position").Raw
	}
}
