package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell"
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/testkit"
)

const booksSale, booksOrders = "/v1/seckill/sales/books", "/v1/ordering/orders"

// books is a plain model of a sale whose units cost 100, two at most to a user.
type books struct {
	*testkit.Shop
	stock, in, refunded, owed int
	carts                     []*modelCart
}

type modelCart struct {
	id, user, status, payment string
	units, age                int
}

func openBooks(t *testing.T, stock int) *books {
	b := &books{Shop: testkit.Start(t, shopbell.Modules(shopbell.Config{})...), stock: stock}
	b.Post("/v1/seckill/sales", M{"id": "books", "title": "Books", "currency": "USD",
		"items": []M{{"sku": "a", "title": "A", "price": 100, "stock": stock, "per_user_limit": 2}}}).Is(201)
	return b
}

func (b *books) units(status, user string) (n int) {
	for _, c := range b.carts {
		if c.status == status && (user == "" || c.user == user) {
			n += c.units
		}
	}
	return n
}

func (b *books) free() int { return b.stock - b.units("held", "") - b.units("sold", "") }

func (b *books) buy(user string, units int, wait bool) {
	r := b.Post(booksSale+"/reservations", M{"user_id": user, "wait": wait, "items": []M{{"sku": "a", "quantity": units}}})
	switch {
	case units+b.units("waiting", user)+b.units("held", user)+b.units("sold", user) > 2:
		r.Refuses(409, "limit_reached")
	case units > b.free() && !wait:
		r.Refuses(409, "sold_out")
	default:
		b.carts = append(b.carts, &modelCart{id: r.Str("id"), user: user, units: units, status: "waiting"})
	}
}

func (b *books) order(c *modelCart) string {
	return booksOrders + "/" + b.Get(booksSale+"/reservations/"+c.id).Str("order_id")
}

func (b *books) pay(c *modelCart) {
	b.in += 100 * c.units
	payment := fmt.Sprint("p", b.in)
	r := b.Post(b.order(c)+"/payments", M{"payment_id": payment, "amount": 100 * c.units, "currency": "USD"}).Is(200)
	if c.status == "held" {
		r.Has(M{"outcome": "accepted"})
		c.status, c.payment = "sold", payment
	} else {
		r.Has(M{"outcome": "refund_due"})
		b.owed += 100 * c.units
	}
}

// tick passes 25 minutes, so a hold expires at its third. It reports how many carts did.
func (b *books) tick() (expired int) {
	b.Advance(25 * time.Minute)
	for _, c := range b.carts {
		if c.status == "held" {
			if c.age++; c.age == 3 {
				c.status, expired = "released", expired+1
			}
		}
	}
	return expired
}

func (b *books) audit(t *testing.T) {
	b.Settle()
	statuses, ordered := []string{}, 0
	for _, c := range b.carts {
		if c.status == "waiting" && c.units <= b.free() {
			c.status = "held"
		}
		if statuses = append([]string{c.status}, statuses...); c.status != "waiting" {
			ordered++
		}
	}
	b.Get(booksSale + "/reservations?limit=1000").Has(M{"items.#.status": statuses})
	b.Get(booksSale).Has(M{"items.0.stock": b.stock, "items.0.available": b.free(), "items.0.held": b.units("held", ""), "items.0.sold": b.units("sold", "")})
	b.Get(booksOrders + "?sale_id=books&limit=1000").Has(M{"items.#": ordered})
	var paid, refunded int
	for _, f := range testkit.Facts[ordering.Paid](b.Shop, ordering.Catalog) {
		paid += int(f.Amount)
	}
	for _, f := range testkit.Facts[ordering.Refunded](b.Shop, ordering.Catalog) {
		refunded += int(f.Amount)
	}
	require.Equal(t, []int{b.in - b.owed, b.refunded, 100 * b.units("sold", "")}, []int{paid, refunded, paid - refunded})
	ledger := map[string]int{}
	for _, entry := range b.All("/v1/ordering/payments?sale_id=books&limit=1000") {
		ledger[entry.Get("kind").Str+" "+entry.Get("outcome").Str] += int(entry.Get("amount").Int())
	}
	require.Equal(t, []int{paid, b.owed, refunded}, []int{ledger["payment accepted"], ledger["payment refund_due"], ledger["refund "]})
}

func TestBooksAgreeWithAPlainModel(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			b, dice := openBooks(t, 3), rand.New(rand.NewPCG(seed, 1))
			b.buy("u0", 1, false)
			for range 60 {
				b.audit(t)
				switch roll, c := dice.IntN(20), b.carts[dice.IntN(len(b.carts))]; {
				case roll == 0:
					b.Restart()
				case roll == 1:
					b.Post(booksSale+"/stock", M{"sku": "a", "delta": 1}).Is(200)
					b.stock++
				case roll < 5:
					b.tick()
				case roll < 8 && c.status == "held":
					b.Post(b.order(c)+"/cancel", nil).Is(200)
					c.status = "released"
				case roll < 10 && c.status == "sold":
					b.Post(b.order(c)+"/refunds", M{"refund_id": c.id, "payment_id": c.payment, "restock": true}).Is(200)
					c.status, b.refunded = "released", b.refunded+100*c.units
				case roll < 15 && c.status != "waiting":
					b.pay(c)
				default:
					// Carts of one size keep the outcome independent of the order in which holds expire.
					b.buy(fmt.Sprint("u", dice.IntN(6)), 1+int(seed%2), dice.IntN(3) > 0)
				}
			}
			b.audit(t)
		})
	}
}

func TestLatePaymentDoesNotTakeTheUnitBack(t *testing.T) {
	b := openBooks(t, 1)
	b.buy("a", 1, false)
	b.audit(t)
	require.Equal(t, 1, b.tick()+b.tick()+b.tick())
	b.buy("b", 1, false)
	b.audit(t)
	b.pay(b.carts[0])
	b.audit(t)
	require.Equal(t, 1, b.units("held", "b"))
	b.Get(booksOrders + "?refund_due=true").Has(M{"items.#.user_id": []string{"a"}, "items.0.status": "closed", "items.0.payments.#": 1})
}
