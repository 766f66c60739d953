package e2e_test

import (
	"bufio"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/mail/mailtest"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/webhook/webhooktest"
)

// season is one round of business. Its sale, user and segment named "big" get
// many rows, which are then buried under newer ones: a planner that walks the
// table, hoping to meet them soon, is found out.
type season struct {
	*testkit.Shop
	t    *testing.T
	in   *inspector
	name string
	size int
}

func (s season) step(doing string) { s.in.begin(s.name + ": " + doing) }

func (s season) user(i int) string { return fmt.Sprint(s.name, i) }

func listOf[T any](n int, item func(int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

// many posts n requests, several at once.
func (s season) many(n int, request func(i int) (path string, body any)) {
	var group errgroup.Group
	group.SetLimit(16)
	for i := range n {
		group.Go(func() error {
			path, body := request(i)
			reply, err := s.Try("POST", "/v1/"+path, body)
			if err == nil && reply.Status >= 300 {
				err = fmt.Errorf("%s: %s", path, reply.Body)
			}
			return err
		})
	}
	require.NoError(s.t, group.Wait())
}

func (s season) batch(path string, n int, request func(int) M) *testkit.Reply {
	return s.Post("/v1/"+path+"/batch", M{"requests": listOf(n, request)}).Is(200).Has(M{"results.#(code)": nil})
}

func saleOf(id string, stock int, more M) M {
	more["id"], more["title"], more["currency"] = id, "Sale", "USD"
	more["items"] = []M{{"sku": "a", "title": "A", "price": 100, "stock": stock}}
	return more
}

func (s season) fill() {
	s.step("filling")
	third, soon := s.size/3, s.Clock.In(time.Hour)
	for _, name := range []string{"big", s.name} {
		user := func(i int) string { return map[bool]string{true: "big", false: s.user(i)}[name == "big"] }
		s.Post("/v1/seckill/sales", saleOf(name, 1e6, M{"pay_within": "1h"})) // big is there after the first season
		won := s.batch("seckill/sales/"+name+"/reservations", s.size, func(i int) M { return M{"user_id": s.user(i), "idempotency_key": name + s.user(i)} })
		s.Settle()
		orders := won.Get("results.#.order_id").Array()
		s.many(third, func(i int) (string, any) {
			return "ordering/orders/" + orders[i].Str + "/payments", M{"payment_id": orders[i].Str, "amount": 100, "currency": "USD"}
		})
		s.many(third/2, func(i int) (string, any) {
			return "ordering/orders", M{"user_id": user(i), "currency": "USD", "items": []M{{"sku": "a", "title": "A", "price": 100, "quantity": 1}}}
		})
		for _, at := range []any{s.Clock.Now(), soon} {
			s.batch("notification/notifications", third, func(i int) M {
				return M{"user_id": user(i), "title": "Hi", "category": "transactional", "send_at": at, "channels": []string{"in_app"}}
			})
		}
	}
	s.many(third, func(i int) (string, any) { return "seckill/sales", saleOf(s.user(i), 1, M{}) })
	s.many(third/2, func(i int) (string, any) {
		return "notification/campaigns", M{"title": "Hi", "user_ids": []string{s.user(i)}, "send_at": s.Clock.In(1000 * time.Hour)}
	})
	s.fillInbox(third)
	s.Settle()
}

func (s season) fillInbox(n int) {
	for _, message := range []func(int) M{
		func(i int) M { return M{"title": "Hi", "user_ids": []string{s.user(i), s.user(i + 1)}} },
		func(i int) M {
			return M{"title": "Hi", "segment": s.user(i % 50), "publish_at": s.Clock.In(time.Duration(i%2) * time.Hour)}
		},
	} {
		s.many(n, func(i int) (string, any) { return "inbox/messages", message(i) })
	}
	all := s.Post("/v1/inbox/messages", M{"title": "Hi"}).Is(201).Str("id")
	for _, action := range []string{"messages/" + all + "/read", "messages/" + all + "/unread", "read-all"} {
		s.many(n, func(i int) (string, any) { return "inbox/users/" + s.user(i) + "/" + action, nil })
	}
	sent := s.Get(fmt.Sprint("/v1/inbox/messages?limit=", n/2)).Is(200).Get("items.#.id").Array()
	s.many(len(sent), func(i int) (string, any) { return "inbox/messages/" + sent[i].Str + "/withdraw", nil })
}

func (s season) queue() {
	sale := "seckill/sales/queue-" + s.name
	s.step("the queue")
	s.Post("/v1/seckill/sales", saleOf("queue-"+s.name, 0, M{"queue_limit": s.size, "ends_at": s.Clock.In(time.Hour)})).Is(201)
	s.batch(sale+"/reservations", s.size, func(i int) M { return M{"user_id": s.user(i), "wait": true} })
	s.Post("/v1/"+sale+"/stock", M{"sku": "a", "delta": 1}).Is(200)
	s.Get("/v1/" + sale + "/reservations").Is(200).Has(M{"items.0.place": s.size - 1})
}

func (s season) stream() {
	s.step("a stream catches up")
	request, err := http.NewRequestWithContext(s.t.Context(), "GET", s.URL+"/v1/inbox/users/big/stream?last_event_id=1", nil)
	require.NoError(s.t, err)
	request.Header.Set("Authorization", "Bearer "+testkit.Key)
	response, err := s.HTTP.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); !strings.HasPrefix(lines.Text(), "event: unread"); {
		require.True(s.t, lines.Scan())
	}
}

// timers lets the season's deadlines fall due together, with reminders, a campaign and outside deliveries.
func (s season) timers() {
	s.step("setting timers")
	sale := "later-" + s.name
	s.Post("/v1/seckill/sales", saleOf(sale, 1, M{"starts_at": s.Clock.In(time.Hour)})).Is(201)
	s.Publish(seckill.Catalog, listOf(s.size+s.size/5, func(i int) event.Fact {
		return seckill.ReminderSet{SaleRef: seckill.SaleRef{SaleID: sale}, UserID: s.user(i)}
	})...)
	campaign := M{"title": "Hi", "user_ids": listOf(s.size, s.user), "send_at": s.Clock.In(time.Hour), "on_cap": "defer"}
	campaigns := listOf(2, func(int) string {
		return "/v1/notification/campaigns/" + s.Post("/v1/notification/campaigns", campaign).Is(201).Str("id")
	})
	s.step("timers")
	s.Advance(2 * time.Hour)
	s.step("calling off what waits for the next day")
	for _, path := range campaigns {
		s.Do("DELETE", path, nil).Is(200)
	}
	s.Settle()
}

// deliveries turns on the outside channels, whose timers run only then, and gives one a backlog.
func (s season) deliveries(cfg shopbell.Config) {
	hook, smtp := webhooktest.New(s.t), mailtest.New(s.t)
	n := &cfg.Notification
	n.WebhookURL, n.WebhookSecret, n.SMTPURL, n.MailFrom = hook.URL, hook.Secret, smtp.Config.URL, smtp.Config.From
	s.step("a restart, and deliveries")
	s.Restart(shopbell.Modules(cfg)...)
	s.batch("notification/notifications", 4*slack, func(i int) M { return M{"user_id": s.user(i), "title": "Hi", "category": "transactional"} })
	hook.Wait(4 * slack)
}

// A log's index is first written after more events than a test can afford. Entries that lead nowhere do no harm.
func (s season) fillLogIndexes(store database.Config) {
	for _, j := range s.Service.Journals {
		rows := listOf(s.size, func(i int) string { return fmt.Sprintf("(%d, 1)", int64(s.Clock.Now())+int64(i)) })
		testkit.Exec(s.t, store, j.Module, "INSERT INTO "+j.Module+"_log_index VALUES "+strings.Join(rows, ", "))
	}
}
