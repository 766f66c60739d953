package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"strconv"

	"github.com/shopbell/shopbell/internal/load"
)

// sale has one item, limited to one a buyer. Its buyers are numbered from firstBuyer:
// as many as there is stock win, and those after them come too late.
type sale struct {
	id         string
	stock      int
	firstBuyer int
	keyed      bool // each purchase has an idempotency key

	// For the audit.
	winning []int // who won, counted from firstBuyer, if not the first
	paid    bool
}

func (s sale) path() string { return "/v1/seckill/sales/" + s.id }

func (s sale) open(ctx context.Context, c *contestant) error { return s.openWith(ctx, c, object{}) }

// openWith adds the sale's own fields to others, such as order terms.
func (s sale) openWith(ctx context.Context, c *contestant, fields object) error {
	maps.Copy(fields, object{
		"id": s.id, "title": "Flash sale", "currency": "USD",
		"items": []object{{"sku": "kettle", "title": "Kettle", "price": 1999, "stock": s.stock}},
	})
	_, err := c.call(ctx, http.MethodPost, "/v1/seckill/sales", fields)
	return err
}

// winners buy all the stock, one a request.
func (s sale) winners(connections int) load.Job {
	return load.Job{
		Connections: connections, Count: s.stock,
		Build: s.purchases(s.firstBuyer), Check: expect(http.StatusCreated, `"held"`),
	}
}

// latecomers are new buyers who find the stock gone.
func (s sale) latecomers(connections, count int) load.Job {
	return load.Job{
		Connections: connections, Count: count,
		Build: s.purchases(s.firstBuyer + s.stock), Check: expect(http.StatusConflict, `"sold_out"`),
	}
}

func (s sale) purchases(firstBuyer int) func(int, *load.Request) {
	path := s.path() + "/reservations"
	return func(n int, r *load.Request) {
		r.Method, r.Path = http.MethodPost, append(r.Path, path...)
		if s.keyed {
			addKey(r, firstBuyer+n)
		}
		r.Body = append(appendBuyer(append(r.Body, `{"user_id":"`...), firstBuyer+n), `"}`...)
	}
}

// batchedWinners buy all the stock through the batch route, size to a request.
func (s sale) batchedWinners(connections, size int) load.Job {
	path := s.path() + "/reservations/batch"
	buyersIn := func(batch int) int { return min(size, s.stock-batch*size) }
	return load.Job{
		Connections: connections, Count: (s.stock + size - 1) / size,
		Build: func(batch int, r *load.Request) {
			r.Method, r.Path = http.MethodPost, append(r.Path, path...)
			r.Body = append(r.Body, `{"requests":[`...)
			for i := range buyersIn(batch) {
				buyer := s.firstBuyer + batch*size + i
				r.Body = appendBuyer(append(r.Body, `{"user_id":"`...), buyer)
				if s.keyed {
					r.Body = appendKey(append(r.Body, `","idempotency_key":"`...), buyer)
				}
				r.Body = append(r.Body, `"},`...)
			}
			r.Body = append(r.Body[:len(r.Body)-1], "]}"...)
		},
		Check: func(batch, status int, body []byte) error {
			if wins := bytes.Count(body, []byte(`"held"`)); status != http.StatusOK || wins != buyersIn(batch) {
				return fmt.Errorf("want 200 with %d wins, got %d with %d: %.500s", buyersIn(batch), status, wins, body)
			}
			return nil
		},
	}
}

// appendBuyer writes the user id of buyer n. Ids are distinct and scattered, as real ones are:
// consecutive ids would flatter every index.
func appendBuyer(text []byte, n int) []byte {
	return strconv.AppendUint(append(text, 'u'), scatter(uint64(n)), 36)
}

func addKey(r *load.Request, buyer int) {
	r.Header = append(appendKey(append(r.Header, "Idempotency-Key: "...), buyer), "\r\n"...)
}

// appendKey writes buyer n's idempotency key, about as long and as random as a UUID.
func appendKey(text []byte, n int) []byte {
	half := scatter(^uint64(n))
	return strconv.AppendUint(append(strconv.AppendUint(text, half, 16), '-'), scatter(half), 16)
}

// scatter never maps two numbers to one, since each of its steps can be undone.
func scatter(n uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	n = (n + 1) * odd
	return (n ^ n>>32) * odd
}
