package demo

import (
	"context"
	"errors"
	"fmt"

	"github.com/shopbell/shopbell/platform/money"
)

// ErrAudit says that the sale ran to its end, and its books do not agree.
var ErrAudit = errors.New("the audit failed")

// books is what the modules say of the sale, each read separately.
type books struct {
	board  board
	orders []order
	// messages counts the personal messages in the inbox of each order's buyer.
	messages []int
	queued   map[string]bool
}

type check struct {
	passed bool
	claim  string
}

func (r *run) audit(ctx context.Context) (err error) {
	b := books{queued: r.queued}
	if b.board, err = r.board(ctx); err != nil {
		return err
	}
	if b.orders, err = r.orders(ctx, ""); err != nil {
		return err
	}
	b.messages = make([]int, len(b.orders))
	if err := each(len(b.orders), func(i int) error {
		unread, err := call[struct {
			Personal int `json:"personal"`
		}](ctx, r.client, "/v1/inbox/users/"+b.orders[i].UserID+"/unread", nil)
		b.messages[i] = unread.Personal
		return err
	}); err != nil {
		return err
	}
	r.say("\nAudit")
	for _, c := range b.checks() {
		mark := "ok  "
		if !c.passed {
			mark, err = "FAIL", ErrAudit
		}
		r.say("   %s %s", mark, c.claim)
	}
	return err
}

func (b books) checks() []check {
	var paid, lapsed, fromQueue, stray, owed, told int
	var taken int64
	users := map[string]bool{}
	for i, o := range b.orders {
		users[o.UserID] = true
		paid += one(o.Status == "paid")
		lapsed += one(o.Status == "closed")
		fromQueue += one(b.queued[o.UserID])
		owed += one(o.RefundDue)
		told += one(b.messages[i] == 2)
		for _, payment := range o.Payments {
			if payment.Outcome == "accepted" {
				taken += payment.Amount
			} else {
				stray++
			}
		}
	}
	stock := b.board.Items[0]
	return []check{
		{stock.Sold == units && stock.Held == 0 && stock.Available == 0, fmt.Sprintf("%d of %d units sold, %d held, %d left", stock.Sold, units, stock.Held, stock.Available)},
		{paid == stock.Sold, fmt.Sprintf("%d paid orders, one for each unit sold", paid)},
		{len(users) == len(b.orders), fmt.Sprintf("%d orders from %d different buyers", len(b.orders), len(users))},
		{fromQueue == lapsed, fmt.Sprintf("%d orders lapsed, and %d units went to the queue", lapsed, fromQueue)},
		{taken == int64(paid)*price, money.Format(taken, currency, "en") + " taken, the price of the paid orders"},
		{owed == stray, fmt.Sprintf("%d late payments, %d recorded as money owed", stray, owed)},
		{told == len(b.orders), fmt.Sprintf("%d buyers have exactly two messages: placed, then paid or closed", told)},
	}
}

func one(is bool) int {
	if is {
		return 1
	}
	return 0
}
