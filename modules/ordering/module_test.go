package ordering_test

import (
	"encoding/csv"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/ordering"
	"github.com/shopbell/shopbell/modules/ordering/events"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/testkit"
)

type M = testkit.M

const (
	base   = "/v1/ordering"
	orders = base + "/orders"
)

// shop is ordering alone. Its helpers name an order by its path.
type shop struct {
	*testkit.Shop
	t    testing.TB
	wins int64
}

func open(t *testing.T) *shop {
	t.Parallel()
	return &shop{Shop: testkit.Start(t, testkit.Stub(seckill.Catalog), ordering.New()), t: t}
}

func idOf(order string) string { return strings.TrimPrefix(order, orders+"/") }

// cart is an order of 1,000 USD cents, with some fields changed.
func cart(changes M) M {
	body := M{"user_id": "ann", "currency": "USD", "items": []M{{"sku": "kettle", "title": "Kettle", "price": 500, "quantity": 2}}}
	maps.Copy(body, changes)
	return body
}

func (s *shop) place(changes M) string {
	s.t.Helper()
	return orders + "/" + s.Post(orders, cart(changes)).Is(http.StatusCreated).Str("id")
}

func (s *shop) pay(order, paymentID string, amount int) *testkit.Reply {
	s.t.Helper()
	return s.Post(order+"/payments", M{"payment_id": paymentID, "amount": amount, "currency": "USD"})
}

// paid gives an order whose payment has the order's own id.
func (s *shop) paid(changes M) string {
	s.t.Helper()
	order := s.place(changes)
	s.pay(order, idOf(order), 1000).Is(200).Has(M{"outcome": "accepted"})
	return order
}

func (s *shop) shipped() string {
	s.t.Helper()
	order := s.paid(nil)
	s.Post(order+"/ship", M{"carrier": "DHL", "tracking_number": "1"}).Is(200)
	return order
}

func (s *shop) checkOut(order string, body any) *testkit.Reply {
	s.t.Helper()
	return s.Do(http.MethodPut, order+"/checkout", body)
}

// win makes a reservation of 1,000 USD cents, and the path that its order will have once it is published.
func (s *shop) win(sale, user string) (seckill.Reserved, string) {
	s.wins++
	terms, err := events.TermsRequest{}.Terms()
	require.NoError(s.t, err)
	won := seckill.Reserved{
		OrderID: id.New('s', s.wins), Currency: "USD", Terms: terms,
		Items: []events.Item{{SKU: "kettle", Title: "Kettle", Price: 1000, Quantity: 1}},
	}
	won.ReservationID, won.SaleID, won.UserID = id.New('r', s.wins), sale, user
	return won, orders + "/" + won.OrderID.String()
}

func (s *shop) won(sale, user string) string {
	won, order := s.win(sale, user)
	s.Publish(seckill.Catalog, won)
	s.Settle()
	return order
}

func (s *shop) log(order string) *testkit.Reply {
	return s.Get(base + "/events?limit=1000&stream=" + idOf(order)).Is(200)
}

// logs requires the types of all of an order's events.
func (s *shop) logs(order string, types ...string) *testkit.Reply {
	s.t.Helper()
	return s.log(order).Has(M{"items.#.type": types})
}

// csv returns an export's rows as they are written, by column.
func (s *shop) csv(path string) (rows []map[string]string) {
	s.t.Helper()
	reply := s.With("Accept", "text/csv").Get(path).Is(200)
	require.Equal(s.t, "text/csv; charset=utf-8", reply.Header.Get("Content-Type"))
	text, marked := strings.CutPrefix(reply.Body, "\uFEFF")
	require.True(s.t, marked, "Excel needs the byte-order mark")
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(s.t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}
