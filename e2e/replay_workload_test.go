package e2e_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/platform/testkit"
)

// history is a random day in a shop, and the ids that it has made.
type history struct {
	t    *testing.T
	shop *testkit.Shop
	rand *rand.Rand
	// ids holds, for a collection such as "orders", the members that exist.
	ids map[string][]string
}

// newWholeShop runs all modules in this process, so that the test moves their clock.
func newWholeShop(t *testing.T) (shop *testkit.Shop, store []string) {
	shop = testkit.New(t, shopbell.Modules(shopbell.Config{})...)
	db := shop.Config.Database
	return shop, []string{"--data-dir=" + db.DataDir, "--database=" + db.URL, "--redis=" + shop.Config.Redis.URL}
}

func makeHistory(t *testing.T, shop *testkit.Shop, seed uint64, steps int) *history {
	h := &history{t, shop, rand.New(rand.NewPCG(seed, 0)), map[string][]string{"users": {"ann", "bob", "陈", "9007199254740993"}}}
	opening, rest := h.moves()
	for n := range steps {
		if all := append(opening, rest...); n < len(opening) {
			all[n]()
		} else {
			all[h.rand.IntN(len(all))]()
		}
		shop.Settle()
	}
	return h
}

// pick prefers what is recent, which is likelier to be still open.
func (h *history) pick(collection string) string {
	ids := h.ids[collection]
	return ids[len(ids)-1-h.rand.IntN(min(len(ids), 4))]
}

func (h *history) oneOf(choices ...string) string { return choices[h.rand.IntN(len(choices))] }

var historySlot = regexp.MustCompile(`(\w+)/\{\w*\}`)

// do may be refused by the state of things, but not as a bad request. It notes the id of what it makes.
func (h *history) do(method, path string, body any, makes string) *testkit.Reply {
	path = historySlot.ReplaceAllStringFunc(path, func(slot string) string {
		collection, _, _ := strings.Cut(slot, "/")
		return collection + "/" + h.pick(collection)
	})
	reply := h.shop.Keyed(fmt.Sprint(h.rand.Uint64())).Do(method, "/v1/"+path, body)
	require.Contains(h.t, []int{200, 201, 202, 404, 409}, reply.Status, "%s %s: %s", method, path, reply.Body)
	if reply.Status < 300 && makes != "" {
		h.ids[makes] = append(h.ids[makes], reply.Str("id"))
	}
	return reply
}

// moves gives those that make one of everything, and the rest.
func (h *history) moves() (opening, rest []func()) {
	items := []M{{"sku": "kettle", "title": "Kettle", "price": 1999, "stock": 2, "per_user_limit": 2}}
	text := func(more M) M {
		maps.Copy(more, M{"title": "Hello <b>", "body": fmt.Sprint("No. ", h.rand.IntN(1000))})
		return more
	}
	post := func(path string, body any) func() { return func() { h.do("POST", path, body, "") } }
	buy := func() {
		reply := h.do("POST", "seckill/sales/{}/reservations", M{"user_id": h.pick("users"), "wait": true}, "reservations")
		if reply.Status == 201 {
			h.ids["orders"] = append(h.ids["orders"], reply.Str("order_id"))
		}
	}
	pay := func() {
		order := h.pick("orders")
		h.do("POST", "ordering/orders/"+order+"/payments", M{"payment_id": h.oneOf("p-", "p-", "q-") + order, "amount": 1999, "currency": "USD"}, "")
	}
	opening = []func(){
		func() {
			h.do("POST", "seckill/sales", M{"id": fmt.Sprint("sale", len(h.ids["sales"])), "title": "Sale", "currency": "USD", "items": items, "receive_within": "1h", "review_after": "1h"}, "sales")
		},
		buy, pay,
		func() {
			h.do("POST", "notification/notifications", text(M{"user_id": h.pick("users")}), "notifications")
		},
		func() {
			h.do("POST", "notification/notifications", text(M{"user_id": h.pick("users"), "send_at": h.shop.Clock.In(time.Hour)}), "notifications")
		},
		func() { h.do("POST", "notification/campaigns", text(M{"user_ids": h.ids["users"]}), "campaigns") },
		func() {
			h.do("POST", "inbox/messages", text(M{"segment": "member", "expires_at": h.shop.Clock.In(3 * time.Hour)}), "messages")
		},
		func() {
			h.do("POST", "inbox/messages", text(M{"user_ids": h.ids["users"][:2], "draft": h.rand.IntN(3) == 0}), "messages")
		},
		func() {
			h.do("PUT", "notification/users/{}", M{"time_zone": "Asia/Tokyo", "daily_cap": h.rand.IntN(4)}, "")
		},
	}
	return opening, []func(){
		buy, buy, buy, pay, pay,
		func() { h.shop.Clock.Advance(25 * time.Minute) },
		func() { h.shop.Clock.Advance(time.Second) },
		func() {
			h.do("POST", "ordering/orders", M{"user_id": h.pick("users"), "currency": "USD", "items": []M{{"sku": "cup", "title": "Cup", "price": 1999, "quantity": 1}}}, "orders")
		},
		func() {
			order := h.pick("orders")
			h.do("POST", "ordering/orders/"+order+"/refunds", M{"refund_id": "r-" + order, "payment_id": "p-" + order, "restock": true}, "")
		},
		post("seckill/sales/{}/stock", M{"sku": "kettle", "delta": 1}),
		func() { h.do("POST", "seckill/sales/{}/"+h.oneOf("pause", "resume", "resume", "end"), nil, "") },
		func() { h.do("DELETE", "seckill/sales/{}/reservations/{}", nil, "") },
		func() { h.do("PUT", "ordering/orders/{}/checkout", M{"address": M{"city": "杭州"}}, "") },
		post("ordering/orders/{}/cancel", nil),
		post("ordering/orders/{}/ship", M{"carrier": "DHL", "tracking_number": "0017"}),
		post("ordering/orders/{}/receive", nil),
		post("ordering/orders/{}/review", M{"rating": 4, "text": "Boils"}),
		func() { h.do("DELETE", "notification/notifications/{}", nil, "") },
		func() { h.do("PATCH", "inbox/messages/{}", text(M{}), "") },
		func() { h.do("POST", "inbox/messages/{}/"+h.oneOf("publish", "withdraw"), nil, "") },
		func() { h.do("POST", "inbox/users/{}/messages/{}/"+h.oneOf("read", "unread"), nil, "") },
		func() { h.do("DELETE", "inbox/users/{}/messages/{}", nil, "") },
		post("inbox/users/{}/read-all?segment=member", nil),
	}
}

// answers asks every module's read routes, as the OpenAPI document lists them, about everything.
func (h *history) answers(shop *testkit.Shop) map[string]string {
	ids := maps.Clone(h.ids)
	ids["templates"] = []string{shop.Get("/v1/notification/templates").Is(200).Str("items.0.name")}
	answers := map[string]string{}
	for route, methods := range shop.Get("/openapi.json").Get("paths").Map() {
		get := methods.Get("get")
		if !get.Exists() || get.Get("tags.0").Str == "system" || strings.HasSuffix(route, "/stream") {
			continue
		}
		paths := []string{route}
		for _, slot := range historySlot.FindAllStringSubmatch(route, -1) {
			require.NotEmpty(h.t, ids[slot[1]], "the history makes no %s for %s", slot[1], route)
			for _, path := range slices.Clone(paths) {
				paths = paths[1:]
				for _, id := range ids[slot[1]] {
					paths = append(paths, strings.Replace(path, slot[0], slot[1]+"/"+id, 1))
				}
			}
		}
		query, found := "?", false
		for name, value := range map[string]string{"limit": "1000", "segment": "member"} {
			if get.Get(`parameters.#(name=="` + name + `")`).Exists() {
				query += name + "=" + value + "&"
			}
		}
		for _, path := range paths {
			reply := shop.Get(path + query)
			answers[path], found = reply.Body, found || reply.Status == 200
		}
		require.True(h.t, found, "%s never answered 200: %s", route, answers[paths[0]])
	}
	return answers
}

func (h *history) requireSame(want map[string]string, shop *testkit.Shop) {
	got := h.answers(shop)
	require.Len(h.t, got, len(want))
	for path := range want {
		require.JSONEq(h.t, want[path], got[path], path)
	}
}
