package audit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/audit"
	inbox "github.com/shopbell/shopbell/modules/inbox/events"
	notification "github.com/shopbell/shopbell/modules/notification/events"
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
)

var (
	sale     = seckill.SaleCreated{SaleRef: seckill.SaleRef{SaleID: "s"}, Items: []seckill.Offer{{SKU: "k", Stock: 1, PerUserLimit: 1}}}
	order    = ordering.Ref{OrderID: id.New('o', 1), SaleID: "s", ReservationID: id.New('r', 1)}
	placed   = ordering.Placed{Ref: order, PayBy: 1}
	paid     = ordering.Paid{Ref: order, Amount: 5}
	sold     = seckill.Sold{ReservationRef: reserved(1).ReservationRef}
	accepted = notification.Accepted{Ref: notification.Ref{NotificationID: id.New('n', 1)}, Channels: []string{notification.InApp}}
	arrived  = inbox.Delivered{NotificationID: accepted.NotificationID}
)

func reserved(n int64) seckill.Reserved {
	return seckill.Reserved{
		ReservationRef: seckill.ReservationRef{ReservationID: id.New('r', n), SaleRef: sale.SaleRef, UserID: "ann"},
		OrderID:        id.New('o', n), Items: []ordering.Item{{SKU: "k", Quantity: 1}},
	}
}

// faults audits logs of these facts, with consumers that have taken all of them or none.
func faults(t *testing.T, caughtUp bool, facts ...event.Fact) string {
	catalogs := []*event.Catalog{seckill.Catalog, ordering.Catalog, notification.Catalog, inbox.Catalog}
	shop := testkit.Start(t, testkit.Stub(catalogs[0]), testkit.Stub(catalogs[1]), testkit.Stub(catalogs[2]), testkit.Stub(catalogs[3]))
	for _, fact := range facts {
		for _, catalog := range catalogs {
			if _, err := catalog.Encode(fact); err == nil {
				shop.Publish(catalog, fact)
			}
		}
	}
	cut, err := journal.Cut(t.Context(), shop.Service.Journals)
	require.NoError(t, err)
	for i := 0; caughtUp && i < len(cut); i++ {
		for _, source := range cut {
			cut[i].Checkpoints = append(cut[i].Checkpoints, journal.Checkpoint{Consumer: cut[i].Module + "." + source.Module, Source: source.Module, Position: source.Position})
		}
	}
	var found []string
	require.NoError(t, audit.Books(t.Context(), shop.Service.Journals, cut, func(fault string) { found = append(found, fault) }))
	return strings.Join(found, "\n")
}

func TestRightBooksHaveNoFault(t *testing.T) {
	require.Empty(t, faults(t, true, sale, reserved(1), placed, paid, sold, accepted, arrived))
	require.Empty(t, faults(t, false, sale, reserved(1), accepted), "what is on its way is not missing")
}

func TestEachKindOfFaultIsNamed(t *testing.T) {
	for want, facts := range map[string][]event.Fact{
		"is oversold":                 {sale, reserved(1), reserved(2)},
		"past the limit":              {sale, seckill.StockChanged{SaleRef: sale.SaleRef, SKU: "k", Delta: 1}, reserved(1), reserved(2)},
		"has no order":                {sale, reserved(1)},
		"was not placed exactly once": {sale, reserved(1), placed, placed},
		"it should be sold":           {sale, reserved(1), placed, paid},
		"it should be held":           {sale, reserved(1), placed, sold},
		"was closed when":             {sale, reserved(1), placed, paid, ordering.Closed{Ref: order}},
		"refunded more than was paid": {sale, reserved(1), placed, paid, sold, ordering.Refunded{Ref: order, Amount: 6}},
		"never reached the inbox":     {accepted},
		"reached the inbox twice":     {accepted, arrived, arrived},
	} {
		require.Contains(t, faults(t, true, facts...), want)
	}
}
