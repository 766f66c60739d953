package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell/internal/load"
)

// crowd is everyone at one sale. Each attempt is by a new buyer, and
// each winner goes on to wait for their order, pay, and open their inbox.
type crowd struct {
	sale
	attempts  int
	rate      float64 // attempts a second; 0 for as fast as they are answered
	pollEvery int     // attempts to one look at the sale's page; 0 for none

	buyers, followers int // requests in flight: attempts, and each other kind

	orders                 []string // by attempt; empty for one that lost
	won, seen, paid, polls chan step
	bought, polled         load.Result
	waited, payments       load.Result
	read                   load.Result
}

// step is an attempt whose buyer is ready for their next request. Its latency counts from then.
type step struct {
	attempt int
	since   time.Time
}

// open makes the sale, and must come before run.
func (w *crowd) open(ctx context.Context, c *contestant) error {
	w.orders, w.polls = make([]string, w.attempts), make(chan step, w.attempts)
	w.won, w.seen, w.paid = make(chan step, w.attempts), make(chan step, w.stock), make(chan step, w.stock)
	return w.openWith(ctx, c, object{"pay_within": longEnough})
}

// backlog is how many winners are waiting for a connection to take their next step.
func (w *crowd) backlog() int { return len(w.won) + len(w.seen) + len(w.paid) }

func (w *crowd) run(ctx context.Context, c client) error {
	group, ctx := errgroup.WithContext(ctx)
	// follow sends a request for each of count attempts as it comes from one channel, and passes it on to another.
	follow := func(result *load.Result, count int, from, to chan step, want string, build func(attempt int, r *load.Request)) {
		steps, took, expected := make([]step, count), make(load.Latencies, count), expect(http.StatusOK, want)
		group.Go(func() (err error) {
			*result, err = c.load(ctx, load.Job{
				Connections: w.followers, Count: count,
				Build: func(n int, r *load.Request) {
					select {
					case steps[n] = <-from:
						build(steps[n].attempt, r)
					case <-ctx.Done():
					}
				},
				Check: func(n, status int, body []byte) error {
					if took[n] = time.Since(steps[n].since); to != nil {
						to <- step{steps[n].attempt, time.Now()}
					}
					return expected(n, status, body)
				},
			})
			result.Latencies = took
			return err
		})
	}
	group.Go(func() error { return w.buy(ctx, c) })
	follow(&w.waited, w.stock, w.won, w.seen, `"unpaid"`, func(n int, r *load.Request) { w.orderPath(r, n, "?wait=30s") })
	follow(&w.payments, w.stock, w.seen, w.paid, `"accepted"`, func(n int, r *load.Request) {
		w.orderPath(r, n, "/payments")
		r.Method, r.Body = http.MethodPost, append(appendKey(append(r.Body, `{"payment_id":"`...), n), `","amount":1999,"currency":"USD"}`...)
	})
	follow(&w.read, w.stock, w.paid, nil, `"unread"`, func(n int, r *load.Request) {
		r.Path = append(appendBuyer(append(r.Path, inboxPath+"/users/"...), w.firstBuyer+n), "/messages"...)
	})
	if page := w.path(); w.pollEvery > 0 {
		count := (w.attempts + w.pollEvery - 1) / w.pollEvery
		follow(&w.polled, count, w.polls, nil, `"available"`, func(_ int, r *load.Request) { r.Path = append(r.Path, page...) })
	}
	return group.Wait()
}

func (w *crowd) orderPath(r *load.Request, attempt int, rest string) {
	r.Path = append(append(append(r.Path, orderingPath+"/orders/"...), w.orders[attempt]...), rest...)
}

func (w *crowd) buy(ctx context.Context, c client) (err error) {
	held, soldOut := expect(http.StatusCreated, `"held"`), expect(http.StatusConflict, `"sold_out"`)
	w.bought, err = c.load(ctx, load.Job{
		Connections: w.buyers, Count: w.attempts, Rate: w.rate, Build: w.purchases(w.firstBuyer),
		Check: func(n, status int, body []byte) error {
			if w.pollEvery > 0 && n%w.pollEvery == 0 {
				w.polls <- step{n, time.Now()}
			}
			if status != http.StatusCreated {
				return soldOut(n, status, body)
			}
			w.orders[n] = gjson.GetBytes(body, "order_id").Str
			w.won <- step{n, time.Now()}
			return held(n, status, body)
		},
	})
	if wins := w.bought.Statuses[http.StatusCreated]; err == nil && wins != w.stock {
		err = fmt.Errorf("%d wins of %d units", wins, w.stock)
	}
	return err
}

// audit checks the settled books against who was told that they won.
func (w *crowd) audit(ctx context.Context, c *contestant) error {
	books := w.sale
	books.paid = true
	for n, order := range w.orders {
		if order != "" {
			books.winning = append(books.winning, n)
		}
	}
	return books.audit(ctx, c)
}

type requestKind struct {
	name string
	load.Latencies
}

func (w *crowd) winnersSteps() []requestKind {
	return []requestKind{{"Wait for the order", w.waited.Latencies}, {"Payment", w.payments.Latencies}, {"Inbox page", w.read.Latencies}}
}
