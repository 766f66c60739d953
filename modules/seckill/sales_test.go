package seckill_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/seckill"
)

func TestSaleFromOpeningToEnd(t *testing.T) {
	s := start(t, seckill.Config{})
	s.Post(salesPath, saleOf(M{"starts_at": s.Clock.In(time.Hour), "ends_at": s.Clock.In(2 * time.Hour)}, item("a", 9, 1))).
		Is(201).Has(M{"status": "scheduled", "waiting": 0, "queue_limit": 10000, "pay_within": "1h"})
	s.Post(salesPath, saleOf(nil, item("a", 1, 1))).Refuses(409, "sale_exists")
	s.wait("ann").Refuses(409, "not_started")
	s.board().Has(M{"status": "scheduled"})

	s.Clock.Advance(time.Hour)
	s.board().Has(M{"status": "open", "server_time": s.Clock.Now()})
	s.buy("ann").Is(201)
	s.Post(salePath+"/pause", nil).Is(200).Has(M{"status": "paused"})
	s.Post(salePath+"/pause", M{}).Is(200)
	s.buy("bob").Refuses(409, "paused")
	s.Post(salePath+"/resume", nil).Has(M{"status": "open"})
	s.buy("bob").Is(201)

	s.Clock.Advance(time.Hour)
	s.board().Has(M{"status": "ended"})
	s.buy("cat").Refuses(409, "ended")
	s.patch(M{"title": "Longer"}).Has(M{"status": "ended", "title": "Longer"})
	s.patch(`{"ends_at":null}`).Has(M{"status": "open", "title": "Longer", "ends_at": nil})
	s.buy("cat").Is(201)

	s.Post(salePath+"/end", nil).Has(M{"status": "ended"})
	s.Post(salePath+"/end", nil).Is(200)
	s.Rebuild()
	s.buy("dan").Refuses(409, "ended")
	s.Post(salePath+"/resume", nil).Refuses(409, "ended")
	s.patch(M{"ends_at": s.Clock.In(time.Hour)}).Refuses(409, "ended")
}

func TestRegions(t *testing.T) {
	s := open(t, M{"regions": []string{"DE"}}, item("a", 9, 9))
	from := func(region string) M { return M{"user_id": "ann", "region": region} }
	s.buy("ann").Invalid("region")
	s.Post(buyPath, from("FR")).Refuses(409, "region_not_served")
	s.Post(buyPath, from("DE")).Is(201)
	s.patch(M{"regions": []string{"FR"}}).Is(200)
	s.patch(M{"title": "Autumn"}).Has(M{"regions": []string{"FR"}})
	s.Post(buyPath, from("FR")).Is(201)
	s.patch(M{"regions": []string{}}).Is(200).Has(M{"regions": nil})
	s.buy("ann").Is(201)
}

func TestStockNeverFallsBelowWhatIsTaken(t *testing.T) {
	s := open(t, nil, item("a", 3, 1))
	s.buy("ann").Is(201)
	s.topUp("a", -3).Refuses(409, "stock_in_use")
	for range 2 {
		s.Keyed("once").Post(salePath+"/stock", M{"sku": "a", "delta": -2}).Is(200).Has(M{"items.0.stock": 1, "items.0.available": 0})
	}
}

func TestDailyStockRenewsAtBerlinsMidnight(t *testing.T) {
	s := open(t, M{"time_zone": "Europe/Berlin"}, with(item("a", 99, 99), M{"daily_stock": 1}))
	for _, day := range []struct {
		begins time.Time
		lasts  time.Duration
	}{
		{time.Date(2030, 10, 26, 22, 0, 0, 0, time.UTC), 25 * time.Hour},
		{time.Date(2031, 3, 29, 23, 0, 0, 0, time.UTC), 23 * time.Hour},
	} {
		s.Clock.Set(day.begins)
		s.buy("ann").Is(201)
		s.Clock.Advance(day.lasts - time.Second)
		s.Rebuild()
		s.buy("bob").Refuses(409, "daily_stock_sold_out")
		s.board().Has(M{"items.0.available_today": 0})
		s.Clock.Advance(time.Second)
		s.board().Has(M{"items.0.available_today": 1})
		s.buy("bob").Is(201)
		s.Clock.Advance(3 * time.Hour) // past UTC's midnight
		s.buy("cat").Refuses(409, "daily_stock_sold_out")
	}
}

func TestBoardETag(t *testing.T) {
	s := start(t, seckill.Config{})
	s.Post(salesPath, saleOf(M{"ends_at": s.Clock.In(time.Hour)}, item("a", 2, 1))).Is(201)
	other := s.replica()
	tag := s.board().Header.Get("ETag")
	s.Clock.Advance(time.Minute)
	for _, sent := range []string{tag, tag[2:], `"other", ` + tag, "*"} {
		same := other.With("If-None-Match", sent).Get(salePath).Is(304)
		require.Equal(t, []string{"", tag}, []string{same.Body, same.Header.Get("ETag")})
	}
	s.board().Has(M{"server_time": s.Clock.Now()})

	position := s.buy("ann").Header.Get("Shopbell-Position")
	tag = other.With("If-None-Match", tag).With("Shopbell-Position", position).Get(salePath).Is(200).Has(M{"items.0.held": 1}).Header.Get("ETag")
	s.Clock.Advance(time.Hour)
	other.With("If-None-Match", tag).Get(salePath).Is(200).Has(M{"status": "ended"})
}

func TestBadInputChangesNothing(t *testing.T) {
	s := open(t, M{"starts_at": "2030-01-01T00:00:00Z"}, item("a", 5, 5), item("b", 5, 5))
	before := s.head()
	require.Positive(t, before)
	for _, quantity := range []any{-3, 0, 1.5, int64(1<<63 - 1), "1"} {
		s.buy("ann", line("a", 1), line("b", quantity)).Invalid("items[1].quantity")
	}
	s.buy("ann").Invalid("items")
	s.buy("", line("a", 1)).Invalid("user_id")
	s.buy("ann", line("a", 1), line("z", 1)).Invalid("items[1].sku")
	s.buy("ann", line("a", 1), line("a", 1)).Invalid("items[1].sku")
	s.Post(buyPath, M{"user_id": "ann", "wiat": true}).Invalid("wiat")
	s.Post(buyPath+"/batch", M{"requests": []M{}}).Invalid("requests")

	good := item("a", 1, 1)
	for field, body := range map[string]M{
		"items[0].price":       saleOf(nil, with(item("a", 1, 2), M{"price": int64(1<<53 - 1)})),
		"items[0].stock":       saleOf(nil, item("a", -1, 1)),
		"items[0].daily_stock": saleOf(nil, with(item("a", 1, 1), M{"daily_stock": 0})),
		"items[1].sku":         saleOf(nil, good, good),
		"time_zone: daily":     saleOf(nil, with(item("a", 1, 1), M{"daily_stock": 1})),
		"time_zone: unknown":   saleOf(M{"time_zone": "Mars/Olympus"}, good),
		"currency":             saleOf(M{"currency": "dollars"}, good),
		"starts_at":            saleOf(M{"starts_at": "tomorrow"}, good),
		"ends_at":              saleOf(M{"starts_at": s.Clock.Now(), "ends_at": s.Clock.Now()}, good),
		"regions[0]":           saleOf(M{"regions": []string{""}}, good),
		"queue_limit":          saleOf(M{"queue_limit": 50001}, good),
	} {
		s.Post(salesPath, with(body, M{"id": "new"})).Invalid(field)
	}
	s.patch(M{"stock": 9}).Invalid("stock")
	s.patch(M{"title": ""}).Invalid("title")
	s.patch(M{"ends_at": "soon"}).Invalid("ends_at")
	s.patch(M{"ends_at": "2029-01-01T00:00:00Z"}).Invalid("ends_at")
	s.topUp("z", 1).Invalid("sku")
	s.topUp("a", 1e9).Invalid("delta")
	s.Post(salePath+"/pause", M{"until": "noon"}).Invalid("until")

	missing := salesPath + "/nope"
	s.Get(missing).Refuses(404, "sale_not_found")
	s.Get(missing+"/reservations").Refuses(404, "sale_not_found")
	s.Post(missing+"/reservations", M{"user_id": "ann"}).Refuses(404, "sale_not_found")
	s.Post(missing+"/end", nil).Refuses(404, "sale_not_found")
	s.Do(http.MethodPut, missing+"/reminders/ann", nil).Refuses(404, "sale_not_found")
	s.Get(buyPath+"/nope").Refuses(404, "reservation_not_found")
	require.Equal(t, before, s.head())
}
