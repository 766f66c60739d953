package faults

import (
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	dailyCap  = 2
	userLimit = 2
	saleStock = 12
	price     = 1999
	// A new sale opens this often, so that one is always selling out.
	saleEvery = 500 * time.Millisecond
)

// shop is one client's life.
func (c *crowd) shop(client uint64, random *rand.Rand) {
	for n := 0; !c.leaving.Load() && c.ctx.Err() == nil; n++ {
		period := time.Now().UnixNano() / int64(saleEvery)
		sale, unique := fmt.Sprint("sale-", period), fmt.Sprintf("%d-%d", client, n)
		// A few regulars are shared by all clients, and so race each other to their limits.
		regular := fmt.Sprintf("regular-%d-%d", period/4, random.IntN(3))
		switch draw := random.IntN(20); {
		case draw < 9:
			c.buy(sale, "buyer-"+unique, unique, random)
		case draw < 14:
			c.buy(sale, regular, unique, random)
		case draw < 15:
			c.ask(Request{Event: "sale.stock_changed", Subject: sale}, "/v1/seckill/sales/"+sale+"/stock", object{"sku": "kettle", "delta": 1})
		case draw < 17:
			c.notify(regular, "Offer "+unique)
		case draw < 18:
			c.ask(Request{Event: "message.published", Subject: unique}, "/v1/inbox/messages", object{"user_ids": []string{regular}, "title": unique, "body": "Hello."})
		default:
			c.send(request{path: "/v1/inbox/users/" + regular + "/unread"})
			c.send(request{path: "/v1/seckill/sales/" + sale})
		}
		time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
	}
}

// ask sends a command, and notes whether the event that it asks for was promised.
func (c *crowd) ask(r Request, path string, body object) answer {
	a := c.send(request{path: path, body: body})
	r.Granted = a.ok()
	if r.Event == "reservation.held" {
		r.ID = a.Get("id").Str
	}
	c.told(r, a)
	return a
}

func (c *crowd) told(r Request, a answer) {
	r.Attempt = a.Attempt
	c.record(func(h *History) { h.Requests = append(h.Requests, r) })
}

func (c *crowd) notify(user, title string) {
	a := c.send(request{path: "/v1/notification/notifications", body: object{"user_id": user, "title": title, "body": "Half price."}})
	c.told(Request{Event: "notification.accepted", Subject: title, ID: a.Get("id").Str, Granted: a.ok() && a.Get("status").Str != "suppressed"}, a)
}

func (c *crowd) buy(sale, user, unique string, random *rand.Rand) {
	began := time.Now()
	won := c.ask(Request{Event: "reservation.held", Subject: sale + "/" + user}, "/v1/seckill/sales/"+sale+"/reservations", object{"user_id": user})
	if won.Get("code").Str == "sale_not_found" {
		c.ask(Request{Event: "sale.created", Subject: sale}, "/v1/seckill/sales", object{
			"id": sale, "title": "Flash sale", "currency": "USD", "pay_within": "1s", "pay_grace": "0s",
			"items": []object{{"sku": "kettle", "title": "Kettle", "price": price, "stock": saleStock, "per_user_limit": userLimit}},
		})
	}
	if !won.ok() {
		return
	}
	order := won.Get("order_id").Str
	path := "/v1/ordering/orders/" + order
	// This also caches the order as unpaid, for later reads to get wrong.
	if !c.send(request{path: path + "?wait=500ms"}).ok() {
		return
	}
	c.latestOrder.Store(max(c.latestOrder.Load(), began.UnixNano()))
	switch draw := random.IntN(10); {
	case draw < 2: // left to expire
	case draw < 4:
		c.ask(Request{Event: "order.closed", Subject: order}, path+"/cancel", object{})
	case draw < 5:
		time.Sleep(time.Until(began.Add(time.Second))) // to race the expiry
		fallthrough
	default:
		c.pay(order, path, "payment-"+unique, random)
	}
}

func (c *crowd) pay(order, path, payment string, random *rand.Rand) {
	paid := c.send(request{path: path + "/payments", body: object{"payment_id": payment, "amount": price, "currency": "USD"}})
	accepted := paid.Get("outcome").Str == "accepted"
	c.told(Request{Event: "order.paid", Subject: order, Granted: accepted}, paid)
	c.told(Request{Event: "refund.due", Subject: order, Granted: paid.ok() && !accepted}, paid)
	if !accepted {
		return
	}
	read := c.send(request{path: path, position: paid.position})
	c.record(func(h *History) {
		h.Reads = append(h.Reads, Read{What: "order " + order, Got: read.Get("status").Str, Want: "paid", Span: Span{paid.From, read.To}})
	})
	switch random.IntN(3) {
	case 0:
		c.ask(Request{Event: "order.shipped", Subject: order}, path+"/ship", object{"carrier": "Post", "tracking_number": payment})
	case 1:
		c.ask(Request{Event: "order.refunded", Subject: order}, path+"/refunds", object{"refund_id": "refund", "payment_id": payment, "amount": 500})
	}
}
