package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/internal/load"
)

const orderingPath = "/v1/ordering"

// orderTour takes orders through every route of ordering. After a failure its steps do nothing.
type orderTour struct {
	ctx                   context.Context
	c                     *contestant
	name                  string // keeps its users and payments apart from other tours'
	requests, connections int
	measure               func(name string, rate float64)

	ids []string
	err error
}

func (t *orderTour) run() error {
	began := url.QueryEscape(time.Now().Format(time.RFC3339Nano))
	won := sale{id: "tour-" + t.name, stock: t.requests}
	if t.err = won.open(t.ctx, t.c); t.err == nil {
		t.err = won.sellOut(t.ctx, t.c)
	}
	const (
		cart    = `{"user_id":"{user}","currency":"USD","items":[{"sku":"kettle","title":"Kettle","price":1999,"quantity":1}]}`
		payment = `{"payment_id":"{user}","amount":2499,"currency":"USD"}`
	)
	t.ids = make([]string, t.requests)
	t.step("POST /orders", "", cart, `"unpaid"`)
	t.step("GET /orders/{id}", "", "", `"unpaid"`)
	t.step("GET /orders/{id}", "again", "", `"unpaid"`)
	t.step("PUT /orders/{id}/checkout", "", `{"address":"1 Main Street, Springfield","shipping_fee":500}`, `"amount_due":2499`)
	t.step("POST /orders/{id}/payments", "", payment, `"accepted"`)
	t.step("GET /orders?user_id={user}", "", "", `"paid"`)
	t.step("GET /orders?payment_id={user}", "", "", `"paid"`)
	t.step("GET /orders?status=paid", "", "", `"paid"`)
	t.step("GET /orders?sale_id={sale}", "", "", `"unpaid"`)
	t.step("GET /orders?from={time}", "", "", `"paid"`, "{time}", began)
	t.step("GET /payments", "", "", `"accepted"`)
	t.step("POST /orders/{id}/ship", "", `{"carrier":"DHL","tracking_number":"1"}`, `"shipped"`)
	t.correctByFile()
	t.step("POST /orders/{id}/receive", "", "{}", `"received"`)
	t.step("POST /orders/{id}/review", "", `{"rating":5,"text":"Boils."}`, `"completed"`)
	t.step("POST /orders/{id}/refunds", "", `{"refund_id":"r","payment_id":"{user}"}`, `"status":"refunded"`)
	t.export("/orders", began, 2*t.requests)
	t.export("/payments", began, 2*t.requests)

	if t.ids = t.ids[:0]; t.err == nil {
		t.err = t.c.each(t.ctx, orderingPath+"/orders?sale_id="+won.id, func(o gjson.Result) { t.ids = append(t.ids, o.Get("id").Str) })
	}
	t.step("POST /orders/{id}/cancel", "", "{}", `"cancelled"`)
	t.step("POST /orders/{id}/payments", "late", strings.Replace(payment, "{user}", "late-{user}", 1), `"refund_due"`)
	t.step("GET /orders?refund_due=true", "", "", `"refund_due":true`)
	return t.err
}

// step sends one request for each order, and wants text in every answer.
func (t *orderTour) step(route, note, body, text string, replacements ...string) {
	method, path, _ := strings.Cut(route, " ")
	path = orderingPath + strings.NewReplacer(append(replacements, "{sale}", "tour-"+t.name)...).Replace(path)
	paths, bodies := make([]string, len(t.ids)), make([]string, len(t.ids))
	for n, id := range t.ids {
		user := string(appendBuyer(nil, n)) + "-" + t.name
		paths[n] = strings.Replace(strings.Replace(path, "{id}", id, 1), "{user}", user, 1)
		bodies[n] = strings.ReplaceAll(body, "{user}", user)
	}
	check := expect(http.StatusOK, text)
	if route == "POST /orders" {
		created := expect(http.StatusCreated, text)
		check = func(n, status int, body []byte) error {
			t.ids[n] = gjson.GetBytes(body, "id").Str
			return created(n, status, body)
		}
	}
	t.time(strings.TrimSpace("`"+route+"` "+note)+" a second", len(paths), load.Job{
		Connections: t.connections, Count: len(paths), Check: check,
		Build: func(n int, r *load.Request) {
			r.Method, r.Path, r.Body = method, append(r.Path, paths[n]...), append(r.Body, bodies[n]...)
		},
	})
}

func (t *orderTour) correctByFile() {
	file := []byte("order_id,carrier,tracking_number\n")
	for n, id := range t.ids {
		file = fmt.Appendf(file, "%s,UPS,%012d\n", id, n)
	}
	t.time("`POST /shipments` rows a second", len(t.ids), load.Job{
		Connections: 1, Count: 1, Check: expect(http.StatusOK, fmt.Sprintf(`"corrected":%d,`, len(t.ids))),
		Build: func(_ int, r *load.Request) {
			r.Method, r.Path, r.Body = http.MethodPost, append(r.Path, orderingPath+"/shipments"...), append(r.Body, file...)
		},
	})
}

func (t *orderTour) export(list, from string, rows int) {
	t.time("`GET "+list+"` CSV rows a second", rows, load.Job{
		Connections: 1, Count: 1,
		Build: func(_ int, r *load.Request) {
			r.Path, r.Header = append(r.Path, orderingPath+list+"?from="+from...), append(r.Header, "Accept: text/csv\r\n"...)
		},
		Check: func(_, status int, body []byte) error {
			if got := strings.Count(string(body), "\n") - 1; status != http.StatusOK || got != rows {
				return fmt.Errorf("want 200 with %d rows, got %d with %d", rows, status, got)
			}
			return nil
		},
	})
}

// time runs a job that does so many things, then lets the other modules catch up so that they do not slow the next.
func (t *orderTour) time(name string, things int, job load.Job) {
	if t.err != nil {
		return
	}
	result, err := t.c.load(t.ctx, job)
	if err != nil {
		t.err = fmt.Errorf("%s: %w", name, err)
		return
	}
	t.measure(name, float64(things)/result.Elapsed.Seconds())
	t.err = t.c.settle(t.ctx)
}
