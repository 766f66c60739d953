package faults

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

// collect waits for the last holds to expire, reads the logs, and asks every
// replica for what it may have cached.
func (s *shop) collect(h *History) error {
	c := s.crowd
	var status answer
	err := c.await("the shop to settle", func() bool {
		if len(c.send(request{path: "/v1/ordering/orders?status=unpaid&limit=1"}).Get("items").Array()) > 0 {
			return false
		}
		before := status
		time.Sleep(100 * time.Millisecond)
		status = c.send(request{path: "/v1/status"})
		return status.Get("settled").Bool() && before.Get("settled").Bool() &&
			maps.EqualFunc(before.Get("heads").Map(), status.Get("heads").Map(), func(a, b gjson.Result) bool { return a.Int() == b.Int() })
	})
	if err != nil {
		return fmt.Errorf("%w: %s", err, status.Raw)
	}
	h.Logs = map[string][]gjson.Result{}
	for module := range status.Get("heads").Map() {
		for after := "0"; ; {
			page := c.send(request{path: "/v1/" + module + "/events?limit=1000&after=" + after}).Get("items").Array()
			if len(page) == 0 {
				break
			}
			h.Logs[module], after = append(h.Logs[module], page...), page[len(page)-1].Get("position").Raw
		}
	}
	var reading errgroup.Group
	reading.SetLimit(shoppers)
	for read, want := range finalReads(h.Logs) {
		for _, replica := range c.urls {
			reading.Go(func() error {
				got := c.send(request{path: read.path, replica: replica}).Get(read.field).String()
				c.record(func(h *History) {
					h.Reads = append(h.Reads, Read{What: read.field + " of " + replica + read.path, Got: got, Want: fmt.Sprint(want)})
				})
				return context.Cause(c.ctx)
			})
		}
	}
	return cmp.Or(reading.Wait(), context.Cause(c.ctx))
}

type finalRead struct{ path, field string }

// finalReads works out from the logs what each order, board and inbox must show.
func finalReads(logs map[string][]gjson.Result) map[finalRead]any {
	reads := map[finalRead]any{}
	add := func(path, field string) {
		n, _ := reads[finalRead{path, field}].(int)
		reads[finalRead{path, field}] = n + 1
	}
	statuses := map[string]string{"order.paid": "paid", "order.closed": "closed", "order.shipped": "shipped"}
	for _, log := range logs {
		for _, e := range log {
			switch kind := e.Get("type").Str; {
			case statuses[kind] != "":
				reads[finalRead{"/v1/ordering/orders/" + e.Get("data.order_id").Str, "status"}] = statuses[kind]
			case kind == "sale.created":
				reads[finalRead{"/v1/seckill/sales/" + e.Get("data.sale_id").Str, "items.0.held"}] = 0
			case kind == "reservation.sold":
				add("/v1/seckill/sales/"+e.Get("data.sale_id").Str, "items.0.sold")
			case kind == "message.published":
				add("/v1/inbox/users/"+e.Get("data.user_ids.0").Str+"/unread", "unread")
			case kind == "message.delivered":
				add("/v1/inbox/users/"+e.Get("data.user_id").Str+"/unread", "unread")
			}
		}
	}
	return reads
}
