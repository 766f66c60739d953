// Package demo runs a sale with simulated buyers through a server's public API, and audits it.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell/platform/problem"
)

// SaleID names the demo's sale.
const SaleID = "demo"

const (
	salePath = "/v1/seckill/sales/" + SaleID

	buyers      = 5000
	units       = 300
	price       = 4900
	currency    = "USD"
	payWithin   = 5 * time.Second
	latePayers  = 3
	connections = 64
	patience    = 3 * time.Minute
)

// A buyer's habits go by their number. Nobody has both.
func willQueue(buyer int) bool { return buyer%4 == 1 }
func walksAway(buyer int) bool { return buyer%6 == 0 }

// Output is where the story is told. Bars are drawn only on a terminal.
type Output struct {
	io.Writer
	Terminal bool
}

type run struct {
	client
	out Output
	// queued holds the buyers who were given a place in the queue.
	queued map[string]bool
}

// Run holds the sale on the server at url, which must not have had it before. It fails if the audit does.
func Run(ctx context.Context, url, key string, out Output) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("the sale did not finish in time"))
	defer cancel()
	r := &run{client: client{url, key, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}}}, out: out, queued: map[string]bool{}}
	defer r.http.CloseIdleConnections()
	for _, step := range []func(context.Context) error{r.open, r.race, r.serveQueue, r.payLate, r.settle, r.audit} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) say(format string, args ...any) { fmt.Fprintf(r.out, format+"\n", args...) }

func (r *run) bar(label string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total, progressbar.OptionSetWriter(r.out), progressbar.OptionSetVisibility(r.out.Terminal),
		progressbar.OptionSetDescription("   "+label), progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false),
		progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
}

func count(n int) string { return humanize.Comma(int64(n)) }

func (r *run) open(ctx context.Context) error {
	_, err := call[struct{}](ctx, r.client, "/v1/seckill/sales", object{
		"id": SaleID, "title": "Brass counter bell, first casting", "currency": currency, "pay_within": payWithin.String(), "pay_grace": "0s",
		"items": []object{{"sku": "bell-brass", "title": "Brass counter bell", "price": price, "stock": units}},
	})
	if err == nil {
		_, err = call[struct{}](ctx, r.client, "/v1/inbox/messages", object{"title": "The first casting is on sale", "body": "One bell each, while they last."})
	}
	return err
}

func (r *run) race(ctx context.Context) error {
	r.say("1. %s buyers race for %d units, with %s to pay.", count(buyers), units, payWithin)
	outcomes, bar, started := make([]string, buyers), r.bar("buyers", buyers), time.Now()
	var paying errgroup.Group
	var paid atomic.Int64
	err := each(buyers, func(buyer int) error {
		defer bar.Add(1) //nolint:errcheck // a bar that cannot be drawn is no reason to stop
		got, err := call[struct {
			Status  string `json:"status"`
			OrderID string `json:"order_id"`
		}](ctx, r.client, salePath+"/reservations", object{"user_id": userID(buyer), "wait": willQueue(buyer)})
		if p := problem.Of(err); p != nil && p.Code == "sold_out" {
			got.Status, err = p.Code, nil
		}
		if outcomes[buyer] = got.Status; got.Status == "held" && !walksAway(buyer) {
			paid.Add(1)
			paying.Go(func() error { return r.checkOut(ctx, got.OrderID) })
		}
		return err
	})
	took := time.Since(started).Round(10 * time.Millisecond)
	if err := errors.Join(err, paying.Wait()); err != nil {
		return err
	}
	tally := map[string]int{}
	for buyer, outcome := range outcomes {
		tally[outcome]++
		r.queued[userID(buyer)] = outcome == "waiting"
	}
	r.say("   In %s: %s won, %s joined the queue, %s were told it is sold out.", took, count(tally["held"]), count(tally["waiting"]), count(tally["sold_out"]))
	r.say("2. %d winners pay, and %d walk away. As their orders lapse, the queue takes the units.", paid.Load(), int64(tally["held"])-paid.Load())
	return nil
}

func userID(buyer int) string { return fmt.Sprintf("buyer-%04d", buyer+1) }

func (r *run) checkOut(ctx context.Context, orderID string) error {
	if _, err := call[order](ctx, r.client, "/v1/ordering/orders/"+orderID+"?wait=30s", nil); err != nil {
		return err
	}
	return r.pay(ctx, orderID)
}

// serveQueue has those who waited pay as their turn comes, until no unit is held.
func (r *run) serveQueue(ctx context.Context) error {
	bar := r.bar("units sold", units)
	defer bar.Finish() //nolint:errcheck // as above
	return poll(ctx, func() (bool, error) {
		unpaid, err := r.orders(ctx, "&status=unpaid")
		if err == nil {
			err = each(len(unpaid), func(i int) error {
				if !r.queued[unpaid[i].UserID] {
					return nil
				}
				return r.pay(ctx, unpaid[i].ID)
			})
		}
		if err != nil {
			return false, err
		}
		b, err := r.board(ctx)
		_ = bar.Set(b.Items[0].Sold)
		return b.Items[0].Sold >= units || b.Items[0].Held == 0 && b.Waiting == 0, err
	})
}

func (r *run) payLate(ctx context.Context) error {
	lapsed, err := r.orders(ctx, "&status=closed")
	if err != nil {
		return err
	}
	lapsed = lapsed[:min(latePayers, len(lapsed))]
	r.say("3. %d of those who walked away pay after all, too late.", len(lapsed))
	return each(len(lapsed), func(i int) error { return r.pay(ctx, lapsed[i].ID) })
}

// each does n things, over all the connections.
func each(n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(connections)
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}
