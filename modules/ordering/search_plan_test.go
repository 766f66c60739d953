package ordering

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/web"
)

// SQLite plans without statistics, so its plan for an empty store is its plan for a full one.
func TestEverySearchReadsOneIndexInOrder(t *testing.T) {
	t.Setenv("SHOPBELL_TEST_DATABASE", "")
	m := &module{journal: testkit.Start(t, testkit.Stub(seckill.Catalog), New()).Service.Journal("ordering")}
	period := Period{From: time.Unix(1, 0), To: time.Unix(9, 0)}
	for i, c := range []struct {
		query orderQuery
		index string
	}{
		{orderQuery{Period: period}, "(at>? AND at<?)"},
		{orderQuery{RefundDue: web.Flag{False: true}}, "_at_id_"},
		{orderQuery{Period: period, Status: "paid"}, "(status=? AND at>? AND at<?)"},
		{orderQuery{Period: period, Status: "paid", SaleID: "s"}, "(sale_id=? AND at>? AND at<?)"},
		{orderQuery{Period: period, Status: "paid", SaleID: "s", RefundDue: web.Flag{True: true}}, "(refund_due=? AND at>? AND at<?)"},
		{orderQuery{Period: period, Status: "paid", SaleID: "s", RefundDue: web.Flag{True: true}, UserID: "u"}, "(user_id=? AND at>? AND at<?)"},
		{orderQuery{Period: period, Status: "paid", UserID: "u", PaymentID: "p"}, "PRIMARY KEY"},
	} {
		s := m.searchOrders(&c.query)
		for _, last := range []place{{}, {at: 5e6, id: 1}} {
			var steps []map[string]any
			query := s.after(last, 20)(orders.From(s.db)).Column("state")
			require.NoError(t, s.db.NewRaw("EXPLAIN QUERY PLAN ?", query).Scan(t.Context(), &steps))
			if c.query.PaymentID == "" {
				require.Len(t, steps, 1, "case %d needs a sort: %v", i, steps)
			} else { // the orders of one payment are few enough to sort
				require.Contains(t, fmt.Sprint(steps), "(payment_id=?)")
				require.NotContains(t, fmt.Sprint(steps), "SCAN")
			}
			require.Contains(t, fmt.Sprint(steps), c.index, "case %d", i)
		}
	}
}
