package recipe

import (
	"errors"
	"log/slog"
	"net/http"

	"github.com/goccy/go-json/v2"
)

type refusal struct {
	Code string `json:"code"`
}

func (s *shop) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /v1/seckill/sales", route(s.openSale))
	mux.Handle("POST /v1/seckill/sales/{sale}/reservations", route(s.buy))
	mux.Handle("GET /v1/status", route(s.status))
	mux.Handle("GET /books/{sale}", route(s.books))
	return mux
}

// route gives a status and a value to answer as JSON.
type route func(*http.Request) (int, any, error)

func (handle route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, answer, err := handle(r)
	if err != nil {
		slog.Error("request failed", "route", r.Pattern, "error", err)
		status, answer = http.StatusInternalServerError, refusal{"internal"}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, answer) // fails only if the client has left
}

func (s *shop) openSale(r *http.Request) (int, any, error) {
	var sale struct {
		ID    string `json:"id"`
		Items [1]struct {
			SKU   string `json:"sku"`
			Price int    `json:"price"`
			Stock int    `json:"stock"`
		} `json:"items"`
	}
	if json.UnmarshalRead(r.Body, &sale) != nil {
		return http.StatusBadRequest, refusal{"invalid_request"}, nil
	}
	item := sale.Items[0]
	err := s.redis.HSet(r.Context(), saleKey(sale.ID), "sku", item.SKU, "price", item.Price, "stock", item.Stock).Err()
	return http.StatusCreated, sale, err
}

// status is settled when every win has been handed to a consumer and acknowledged.
func (s *shop) status(r *http.Request) (int, any, error) {
	wins, streamErr := s.redis.XInfoStream(r.Context(), stream).Result()
	groups, groupsErr := s.redis.XInfoGroups(r.Context(), stream).Result()
	if err := errors.Join(streamErr, groupsErr); err != nil {
		return 0, nil, err
	}
	settled := groups[0].LastDeliveredID == wins.LastGeneratedID && groups[0].Pending == 0
	return http.StatusOK, map[string]bool{"settled": settled}, nil
}

func (s *shop) books(r *http.Request) (int, any, error) {
	var orders, buyers, messages int
	sale := r.PathValue("sale")
	available, stockErr := s.redis.HGet(r.Context(), saleKey(sale), "stock").Int()
	countErr := s.db.QueryRow(r.Context(), `
		SELECT count(*), count(DISTINCT orders.user_id), count(inbox.order_id)
		FROM orders LEFT JOIN inbox ON inbox.order_id = orders.id WHERE sale_id = $1`, sale,
	).Scan(&orders, &buyers, &messages)
	books := map[string]int{"available": available, "orders": orders, "buyers": buyers, "messages": messages}
	return http.StatusOK, books, errors.Join(stockErr, countErr)
}
