package recipe

import (
	"net/http"

	"github.com/goccy/go-json/v2"
	"github.com/redis/go-redis/v9"
)

// takeStock answers with a refusal's code, or with the win's stream id, which is also the order's.
var takeStock = redis.NewScript(`
local sale, buyers, wins = KEYS[1], KEYS[2], KEYS[3]
local sale_id, user = ARGV[1], ARGV[2]
if redis.call('SISMEMBER', buyers, user) == 1 then return 'limit_reached' end
local item = redis.call('HMGET', sale, 'stock', 'sku', 'price')
if not item[1] then return 'sale_not_found' end
if tonumber(item[1]) < 1 then return 'sold_out' end
redis.call('HINCRBY', sale, 'stock', -1)
redis.call('SADD', buyers, user)
return redis.call('XADD', wins, '*', 'sale', sale_id, 'user', user, 'sku', item[2], 'price', item[3])
`)

type reservation struct {
	OrderID string `json:"order_id"`
	UserID  string `json:"user_id"`
	Status  string `json:"status"`
}

func (s *shop) buy(r *http.Request) (int, any, error) {
	var buyer struct {
		UserID string `json:"user_id"`
	}
	if json.UnmarshalRead(r.Body, &buyer) != nil || buyer.UserID == "" {
		return http.StatusBadRequest, refusal{"invalid_request"}, nil
	}
	sale := r.PathValue("sale")
	keys := []string{saleKey(sale), "buyers:" + sale, stream}
	outcome, err := takeStock.Run(r.Context(), s.redis, keys, sale, buyer.UserID).Text()
	switch outcome {
	case "sold_out", "limit_reached":
		return http.StatusConflict, refusal{outcome}, nil
	case "sale_not_found":
		return http.StatusNotFound, refusal{outcome}, nil
	}
	return http.StatusCreated, reservation{outcome, buyer.UserID, "held"}, err
}

func saleKey(id string) string { return "sale:" + id }
