package main

import (
	"context"
	"fmt"
	"net/http"
)

// salesScenario times each seckill route on a new store, and again on a full one.
type salesScenario struct {
	Orders      int `default:"1000000" help:"Orders in the full store."`
	Sales       int `default:"1000" help:"Sales to spread requests over, besides one hot sale."`
	Requests    int `default:"2000" help:"Requests to each route."`
	Connections int `default:"64" help:"Requests in flight."`
}

func (s *salesScenario) Run(ctx context.Context, b *bench) error {
	if min(s.Orders, s.Sales, s.Requests, s.Connections) < 1 {
		return fmt.Errorf("sizes must be positive: %+v", *s)
	}
	return b.race(b.Stacks, func(name string, record recorder) error {
		return b.withFresh(name, s.Connections, func(c *contestant) error {
			if err := s.measure(ctx, c, "new", record); err != nil {
				return err
			}
			if _, err := seed(ctx, c, s.Orders); err != nil {
				return err
			}
			return s.measure(ctx, c, "full", record)
		})
	})
}

func (s *salesScenario) measure(ctx context.Context, c *contestant, store string, record recorder) error {
	for _, sales := range []int{1, s.Sales} {
		for _, step := range saleSteps(fmt.Sprint(store, "-", sales), sales, s.Requests) {
			result, err := c.load(ctx, step.job(s.Connections))
			if err == nil {
				err = c.settle(ctx)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", step.name, err)
			}
			record(figure{name: fmt.Sprintf("%s/s, %s store, sales: %d", step.name, store, sales)}, result.Rate())
		}
	}
	return nil
}

// saleStep's path and body may hold {sale}, {user} and {rid}.
type saleStep struct {
	name, method, path, body string
	status, count            int

	*saleSet
}

func saleSteps(prefix string, sales, n int) []saleStep {
	const get, post, one, buy = http.MethodGet, http.MethodPost, "/{sale}", "/{sale}/reservations"
	set := &saleSet{prefix, sales, make([]string, n)}
	return []saleStep{
		{"Create", post, "", `{"id":"{sale}","title":"Sale","currency":"USD","starts_at":"8000-01-01T00:00:00Z",` +
			`"items":[{"sku":"a","title":"A","price":1,"stock":0}]}`, 201, sales, set},
		{"Set a reminder", http.MethodPut, one + "/reminders/{user}", "", 200, n, set},
		{"Cancel a reminder", http.MethodDelete, one + "/reminders/{user}", "", 200, n, set},
		{"Edit", http.MethodPatch, one, `{"title":"{user}","starts_at":"2000-01-01T00:00:00Z"}`, 200, n, set},
		{"Sold out", post, buy, `{"user_id":"{user}"}`, 409, n, set},
		{"Join the queue", post, buy, `{"user_id":"{user}","wait":true}`, 202, n, set},
		{"Get a place", get, buy + "/{rid}", "", 200, n, set},
		{"Leave the queue", http.MethodDelete, buy + "/{rid}", "", 200, n, set},
		{"Batch of two", post, buy + "/batch", `{"requests":[{"user_id":"{user}a","wait":true},{"user_id":"{user}b","wait":true}]}`, 200, n, set},
		{"Top up for the queue", post, one + "/stock", `{"sku":"a","delta":3}`, 200, n, set},
		{"Win", post, buy, `{"user_id":"{user}"}`, 201, n, set},
		{"Board", get, one, "", 200, n, set},
		{"List sales", get, "", "", 200, n, set},
		{"List reservations", get, buy, "", 200, n, set},
		{"List a user's", get, buy + "?user_id={user}", "", 200, n, set},
		{"Pause", post, one + "/pause", "", 200, n, set},
		{"Resume", post, one + "/resume", "", 200, n, set},
		{"End", post, one + "/end", "", 200, n, set},
	}
}
