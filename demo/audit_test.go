package demo

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// soundBooks has one lapsed order, whose unit went to the queue.
func soundBooks() books {
	b := books{queued: map[string]bool{userID(units): true}, messages: slices.Repeat([]int{2}, units+1)}
	b.board.Items[0].Sold = units
	b.orders = []order{{UserID: userID(0), Status: "closed"}}
	for buyer := 1; buyer <= units; buyer++ {
		b.orders = append(b.orders, order{UserID: userID(buyer), Status: "paid", Payments: []payment{{price, "accepted"}}})
	}
	return b
}

func TestTheAuditFindsEachFault(t *testing.T) {
	fails := func(b books) bool { return slices.ContainsFunc(b.checks(), func(c check) bool { return !c.passed }) }
	require.False(t, fails(soundBooks()))
	for name, spoil := range map[string]func(*books){
		"oversold":            func(b *books) { b.board.Items[0].Sold++ },
		"an order too many":   func(b *books) { b.orders[0].Status = "paid" },
		"a buyer won twice":   func(b *books) { b.orders[1].UserID = b.orders[2].UserID },
		"the queue passed by": func(b *books) { clear(b.queued) },
		"money short":         func(b *books) { b.orders[1].Payments[0].Amount-- },
		"late money not owed": func(b *books) { b.orders[0].Payments = []payment{{price, "refund_due"}} },
		"a message twice":     func(b *books) { b.messages[5]++ },
	} {
		b := soundBooks()
		spoil(&b)
		require.True(t, fails(b), name)
	}
}
