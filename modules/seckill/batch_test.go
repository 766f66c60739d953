package seckill_test

import (
	"slices"
	"testing"
)

func TestABadRequestInABatchIsRefusedAlone(t *testing.T) {
	s := open(t, nil, item("a", 2, 1))
	batch := M{"requests": []any{
		M{"user_id": "ann"}, M{"user_id": ""}, M{"user_id": "bob", "items": []M{line("a", 0)}},
		M{"user_id": "cat", "wiat": true}, M{}, nil, M{"user_id": "dan"},
	}}
	for range 2 {
		s.Keyed("k").Post(buyPath+"/batch", batch).Is(200).Has(M{
			"results.#.status": []any{"held", 422, 422, 422, 422, 422, "held"},
			"results.#.errors.0.location": []string{
				"body.requests[1].user_id", "body.requests[2].items[0].quantity", "body.requests[3].wiat", "body.requests[4]", "body.requests[5]",
			},
		})
	}
	s.Keyed("k").Post(buyPath+"/batch", M{"requests": []M{{"user_id": "eve"}}}).Refuses(422, "idempotency_key_reused")
}

func TestABatchThatIsNoListIsRefusedWhole(t *testing.T) {
	s := open(t, nil, item("a", 1, 1))
	one := []M{{"user_id": "ann"}}
	for _, requests := range []any{nil, "ann", one[0], slices.Repeat(one, 1001)} {
		s.Post(buyPath+"/batch", M{"requests": requests}).Invalid("requests")
	}
	s.Post(buyPath+"/batch", M{"requests": one, "wait": true}).Invalid("wait")
	s.Post(buyPath+"/batch", M{"requests": one}).Has(M{"results.0.status": "held"})
}
