package e2e_test

import "testing"

// openSale makes a sale of one item.
func openSale(s *server, id string, stock int) {
	s.Post("/v1/seckill/sales", M{
		"id": id, "title": "Launch day", "currency": "USD",
		"items": []M{{"sku": "kettle", "title": "Kettle", "price": 1999, "stock": stock}},
	}).Is(201)
}

func TestAPurchaseReachesEveryModuleAndOutlivesARestart(t *testing.T) {
	s := serve(t)
	openSale(s, "launch", 1)
	const buy = "/v1/seckill/sales/launch/reservations"
	won := s.Keyed("click").Post(buy, M{"user_id": "ada"}).Is(201)
	s.Post(buy, M{"user_id": "bob"}).Refuses(409, "sold_out")
	s.AwaitSettled()

	s.restart(t, s.Process.Stop)
	s.Keyed("click").Post(buy, M{"user_id": "ada"}).Is(201).Has(M{"order_id": won.Str("order_id")})
	s.Get("/v1/ordering/orders/" + won.Str("order_id")).Is(200).Has(M{"status": "unpaid", "total": 1999})
	s.Get("/v1/inbox/events").Is(200).Has(M{"items.#": 1, "items.0.data.user_id": "ada"})
}
