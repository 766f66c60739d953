package demo

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/problem"
)

type object = map[string]any

// client is what any shop's server would be: HTTP and a key.
type client struct {
	url, key string
	http     *http.Client
}

// call posts a body or, with none, gets. A refusal comes back as a *problem.Problem.
func call[Reply any](ctx context.Context, c client, path string, body object) (reply Reply, err error) {
	method, data := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		if data, err = json.Marshal(body); err != nil {
			return reply, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(data))
	if err != nil {
		return reply, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + c.key}, "Content-Type": {"application/json"}}
	response, err := c.http.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if data, err = io.ReadAll(response.Body); err != nil {
		return reply, err
	}
	if response.StatusCode < http.StatusBadRequest {
		return reply, json.Unmarshal(data, &reply)
	}
	refusal := &problem.Problem{}
	if err := json.Unmarshal(data, refusal); err != nil {
		return reply, fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return reply, fmt.Errorf("%s %s: %w", method, path, refusal)
}

// list follows the cursors of a list whose path has a query.
func list[Item any](ctx context.Context, c client, path string) (all []Item, err error) {
	for cursor := ""; ; {
		page, err := call[struct {
			Items []Item `json:"items"`
			Next  string `json:"next_cursor"`
		}](ctx, c, path+"&limit=1000"+cursor, nil)
		if all = append(all, page.Items...); err != nil || page.Next == "" {
			return all, err
		}
		cursor = "&cursor=" + page.Next
	}
}

func poll(ctx context.Context, check func() (done bool, err error)) error {
	for {
		if done, err := check(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

type order struct {
	ID        string    `json:"id"`
	UserID    string    `json:"user_id"`
	Status    string    `json:"status"`
	RefundDue bool      `json:"refund_due"`
	Payments  []payment `json:"payments"`
}

type payment struct {
	Amount  int64  `json:"amount"`
	Outcome string `json:"outcome"`
}

// orders lists the sale's orders, after any more filters.
func (c client) orders(ctx context.Context, filters string) ([]order, error) {
	return list[order](ctx, c, "/v1/ordering/orders?sale_id="+SaleID+filters)
}

type board struct {
	Waiting int `json:"waiting"`
	Items   [1]struct {
		Available int `json:"available"`
		Held      int `json:"held"`
		Sold      int `json:"sold"`
	} `json:"items"`
}

func (c client) board(ctx context.Context) (board, error) {
	return call[board](ctx, c, salePath, nil)
}

func (c client) pay(ctx context.Context, orderID string) error {
	_, err := call[struct{}](ctx, c, "/v1/ordering/orders/"+orderID+"/payments", object{"payment_id": "pay-" + orderID, "amount": price, "currency": currency})
	return err
}

func (c client) settle(ctx context.Context) error {
	return poll(ctx, func() (bool, error) {
		status, err := call[struct {
			Settled bool `json:"settled"`
		}](ctx, c, "/v1/status", nil)
		return status.Settled, err
	})
}
