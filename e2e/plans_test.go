package e2e_test

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/modules/notification"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/testkit"
)

const (
	// A query may examine the rows that it returns, and this many more. A scan,
	// a walk of the wrong index and a sort of all matches each take hundreds.
	slack = 60
	// Or this many for each key that it names: MariaDB scans a table when a list names a good part of it.
	rowsPerKey = 8
)

// Heads, checkpoints and the deployment have a few rows, templates and parked events have a limit, and a catalog is the database's own.
var boundedTables = regexp.MustCompile(`_(head|checkpoints|templates|parked)$|^shopbell_|^pg_|^sqlite_|^information_schema`)

// exceptions may also examine a set of rows, though never the rest of its table. Doing and query are patterns.
var exceptions = []struct{ doing, query, rows string }{
	// Further filters are checked on one user's rows, or one sale's: an index for each would cost every purchase.
	{`users/big/notifications\?.`, `notification_notifications`, "count(*) FROM notification_notifications WHERE user_id = 'big'"},
	{`users/big/messages.*unread=`, `inbox_copies`, "count(*) FROM inbox_copies WHERE user_id = 'big'"},
	{`user_id=big&.`, `ordering_orders`, "count(*) FROM ordering_orders WHERE user_id = 'big'"},
	{`sale_id=big&status=`, `ordering_orders`, "count(*) FROM ordering_orders WHERE sale_id = 'big'"},
	// A count examines what it counts: a user's unread messages, a broadcast's readers, those ahead in a queue.
	{``, `count.* FROM inbox_copies AS c WHERE c.user_id`, "count(*) FROM inbox_copies WHERE user_id = 'big'"},
	{``, `^SELECT \(SELECT count.* FROM inbox_spans`, "7 * count(*) FROM inbox_marks"}, // a few steps for each mark, and its span
	{`the queue`, `COUNT.* FROM .seckill_waiters`, "count(*) FROM seckill_waiters"},
}

func TestNoQueryExaminesManyMoreRowsThanItReturns(t *testing.T) {
	cfg := shopbell.Config{Notification: notification.Config{DailyCap: new(1)}}
	shop := testkit.New(t, shopbell.Modules(cfg)...)
	store := shop.Config.Database
	in := newInspector(t, store)
	in.begin("")
	shop.Config.Database.Watch = in.see
	shop.Start()

	var s season
	for _, s = range []season{{shop, t, in, "empty", 6}, {shop, t, in, "filled", 1000}, {shop, t, in, "analyzed", 1000}} {
		s.fill()
		s.fillLogIndexes(store)
		if s.name == "analyzed" {
			s.analyze(store)
		}
		s.queue()
		s.lists()
		s.stream()
		s.timers()
	}
	s.deliveries(cfg)
	for _, fault := range in.takeFaults() {
		t.Error(fault)
	}

	for _, wasteful := range []string{
		"SELECT id FROM seckill_reservations WHERE user_id = 'nobody'",
		"SELECT id FROM inbox_copies WHERE place = 0",
		"SELECT id FROM seckill_reservations WHERE sale_id = 'big' ORDER BY user_id LIMIT 1",
	} {
		in.see(wasteful, nil)
		require.Len(t, in.takeFaults(), 1, "the test would miss %s", wasteful)
	}
}

func (s season) analyze(store database.Config) {
	for _, j := range s.Service.Journals {
		tables, err := j.DB.Tables(s.t.Context(), j.Module+"_")
		require.NoError(s.t, err)
		switch list := strings.Join(tables, ", "); j.DB.Product() { // nothing ever analyzes SQLite's files
		case database.PostgreSQL:
			testkit.Exec(s.t, store, j.Module, "ANALYZE "+list)
		case database.MySQL:
			testkit.Exec(s.t, store, j.Module, "ANALYZE TABLE "+list)
		}
	}
}

// filterValues gives values of a filter that match many rows, and few or none.
func (s season) filterValues(parameter gjson.Result) []string {
	order := s.Get("/v1/ordering/payments?limit=1").Str("items.0.order_id")
	long := url.QueryEscape(testkit.NewClock().Now().Std().Add(3 * time.Hour).Format(time.RFC3339))
	values := map[string][]string{
		"user_id": {"big", "empty1"}, "sale_id": {"big", "empty"}, "segment": {"filled2"}, "order_id": {order}, "payment_id": {order},
		"from": {long}, "to": {long}, "after": {"500"}, "stream": {order}, "correlation_id": {order},
		"refund_due": {"true", "false"}, "unread": {"true", "false"},
	}[parameter.Get("name").Str]
	if values == nil {
		for _, value := range parameter.Get("schema.enum").Array() {
			values = append(values, value.Str)
		}
	}
	require.NotEmpty(s.t, values, "give values for the filter %s", parameter.Get("name"))
	return values
}

// lists asks every list in the OpenAPI document, with each filter and each pair of filters.
func (s season) lists() {
	s.in.begin("")
	for route, methods := range s.Get("/openapi.json").Get("paths").Map() {
		if !methods.Get(`get.parameters.#(name=="cursor")`).Exists() {
			continue
		}
		queries := []string{"?"}
		for _, parameter := range methods.Get(`get.parameters.#(in=="query")#`).Array() {
			name := parameter.Get("name").Str
			if name == "limit" || name == "cursor" {
				continue
			}
			before := queries
			for _, value := range s.filterValues(parameter) {
				for _, query := range before {
					if strings.Count(query, "&") < 2 {
						queries = append(queries, query+name+"="+value+"&")
					}
				}
			}
		}
		exports := methods.Get("get.responses.200.content.text/csv").Exists()
		for _, path := range slices.Compact([]string{historySlot.ReplaceAllString(route, "$1/big"), historySlot.ReplaceAllString(route, "$1/empty")}) {
			for _, query := range queries {
				s.list(path+query, exports)
			}
		}
	}
}

// list reads two pages. With one filter at most, the second starts far down, and there is an export too.
func (s season) list(path string, exports bool) {
	s.step(path)
	simple, limit := strings.Count(path, "&") < 2, 5
	if simple {
		limit = 2 * slack
	}
	if cursor := s.Get(fmt.Sprint(path, "limit=", limit)).Is(200).Str("next_cursor"); cursor != "" {
		s.Get(path + "limit=5&cursor=" + cursor).Is(200)
	}
	if exports && simple {
		s.step(path + " as CSV")
		s.With("Accept", "text/csv").Get(path).Is(200)
	}
}
