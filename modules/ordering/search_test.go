package ordering_test

import (
	"slices"
	"testing"
	"time"

	"github.com/goccy/go-json/jsontext"
	"github.com/stretchr/testify/require"

	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/event"
)

// finds requires the same orders from a list, page by page, and from its export.
func (s *shop) finds(query, limit string, want ...string) {
	s.t.Helper()
	var listed, exported []string
	for _, item := range s.All(orders + "?limit=" + limit + "&" + query) {
		listed = append(listed, orders+"/"+item.Get("id").Str)
	}
	for _, row := range s.csv(orders + "?" + query) {
		exported = append(exported, orders+"/"+row["order_id"])
	}
	require.Equal(s.t, want, listed, query)
	require.Equal(s.t, want, exported, query)
}

func TestSearchByEveryFilter(t *testing.T) {
	s := open(t)
	a := s.paid(nil)
	s.Advance(time.Minute)
	then := s.Clock.Now().String()
	b, c := s.won("spring", "ann"), s.won("spring", "Ann")
	s.Advance(time.Minute)
	d := s.won("summer", "bob")
	s.pay(c, "short", 1).Is(200)
	s.pay(d, "settled", 1).Is(200)
	s.Post(d+"/refunds", M{"refund_id": "r", "payment_id": "settled"}).Is(200)

	for query, want := range map[string][]string{
		"":                            {d, c, b, a},
		"user_id=ann":                 {b, a},
		"user_id=ann&status=paid":     {a},
		"user_id=ann&sale_id=spring":  {b},
		"sale_id=spring":              {c, b},
		"sale_id=spring&status=paid":  nil,
		"status=unpaid":               {d, c, b},
		"payment_id=" + idOf(a):       {a},
		"payment_id=settled":          {d},
		"payment_id=unknown":          nil,
		"payment_id=short&user_id=x":  nil,
		"refund_due=true":             {c},
		"refund_due=true&user_id=bob": nil,
		"refund_due=True":             {c},
		"refund_due=0":                {d, b, a},
		"refund_due=false":            {d, b, a},
		"from=" + then:                {d, c, b},
		"to=" + then:                  {a},
		"to=1970-01-01T00:00:00Z":     nil,
		"status=unpaid&from=" + then + "&to=" + s.Clock.Now().String(): {c, b},
	} {
		s.finds(query, "1", want...)
	}
}

func TestAnExportHasEveryMatchOnce(t *testing.T) {
	s := open(t)
	wins, want := make([]event.Fact, 1200), make([]string, 1200)
	for i := range wins {
		wins[i], want[i] = s.win("spring", "ann")
	}
	s.Publish(seckill.Catalog, wins...)
	s.Settle()
	s.Advance(2 * time.Hour)
	slices.Reverse(want)
	s.finds("status=closed", "1000", want...)
}

func TestAnExportKeepsTextAsText(t *testing.T) {
	s := open(t)
	s.place(M{
		"user_id": "9007199254740993", "address": "=HYPERLINK(\"x\")", "invoice": jsontext.Value(`{"title": "杭州公司", "tax_id": "091"}`),
		"items": []M{{"sku": "0017", "title": "=1+1", "price": 5, "quantity": 2}},
	})
	require.Subset(t, s.csv(orders)[0], map[string]string{
		"user_id": `="9007199254740993"`, "address": `'=HYPERLINK("x")`, "invoice": "title: 杭州公司; tax_id: 091",
		"items": "'=1+1 × 2", "skus": `="0017"`, "placed_at": "2030-06-03T12:00:00Z", "paid_at": "",
	})
}

func TestAmountsAreMinorUnitsAndExportedInMajor(t *testing.T) {
	s := open(t)
	for _, c := range []struct {
		currency string
		minor    int
		shown    string
	}{{"JPY", 500, "500"}, {"USD", 500, "5.00"}, {"KWD", 5000, "5.000"}} {
		order := s.place(M{"user_id": c.currency, "currency": c.currency, "items": []M{{"sku": "a", "title": "A", "price": c.minor, "quantity": 1}}})
		s.Get(order).Has(M{"amount_due": c.minor})
		require.Equal(t, c.shown, s.csv(orders + "?user_id=" + c.currency)[0]["amount_due"])
	}
}
