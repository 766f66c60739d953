package notification_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/notification"
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/id"
)

func (s shop) saveTemplate(name string, body M) {
	s.t.Helper()
	s.Do(http.MethodPut, v1+"/templates/"+name, body).Is(http.StatusOK)
}

func english(title, body string) M { return M{"locales": M{"en": M{"title": title, "body": body}}} }

func TestATemplateIsWrittenInTheUsersLocale(t *testing.T) {
	s := start(t)
	s.saveTemplate("hello", M{"locales": M{
		"en":    M{"title": "Hello {{name}}", "body": "Code {{code}}", "link": "https://shop.example/?c={{code}}"},
		"zh_cn": M{"title": "你好 {{name}}", "body": "{{code}}"},
	}})
	s.set("li", M{"locale": "zh"})
	use := M{"template": "hello", "title": nil, "body": nil, "data": M{"name": "{{code}}", "code": 9007199254740993}}
	s.read(s.send("ada", use)).Has(M{"title": "Hello {{code}}", "body": "Code 9007199254740993", "link": "https://shop.example/?c=9007199254740993"})
	s.read(s.send("li", use)).Has(M{"title": "你好 {{code}}", "template": "hello"})
	s.read(s.send("li", M{"title": "{{as typed"})).Has(M{"title": "{{as typed"})
	s.Get(v1 + "/templates/hello").Has(M{"variables": []string{"code", "name"}, "locales.zh-CN.body": "{{code}}"})
	s.Get(v1 + "/templates").Has(M{"items.#": 7})
	s.replays(v1 + "/templates")

	s.saveTemplate("hello", M{"enabled": false, "locales": english("a", "b")["locales"]})
	s.Post(v1+"/notifications", request("ada", use)).Refuses(409, "template_disabled")
	s.Do(http.MethodDelete, v1+"/templates/hello", nil).Is(200)
	s.Get(v1+"/templates/hello").Refuses(404, "template_not_found")
}

func TestATemplateIsCheckedWhenSaved(t *testing.T) {
	s := start(t)
	text := M{"title": "a", "body": "b"}
	for field, body := range map[string]M{
		"body.locales":     {},
		"locales.en.title": english("{{name", ""),
		"locales.en.body":  english("a", "{{range 1000000000}}x{{end}}"),
		"locales.en.link":  {"locales": M{"en": M{"title": "a", "body": "b", "link": "java{{x}}:1"}}},
		"locales.klingon!": {"locales": M{"klingon!": text}},
		"given twice":      {"locales": M{"zh-CN": text, "zh_cn": text}},
	} {
		s.Do(http.MethodPut, v1+"/templates/hello", body).Invalid(field)
	}
	s.Do(http.MethodPut, v1+"/templates/order_paid", english("{{total}}", "")).Invalid("has no total")
}

func TestBuiltInMessages(t *testing.T) {
	s := start(t)
	s.set("li", M{"locale": "zh-CN", "time_zone": "Asia/Shanghai", "muted": true, "daily_cap": 0})
	order := id.New('o', 1)
	for _, user := range []string{"ada", "li"} {
		ref := ordering.Ref{OrderID: order, UserID: user, SaleID: "spring"}
		s.Publish(ordering.Catalog,
			ordering.Placed{Ref: ref, Total: 500, Currency: "JPY", PayBy: s.Clock.In(time.Hour)},
			ordering.Paid{Ref: ref, Amount: 500, Currency: "USD"},
			ordering.Shipped{Ref: ref, Carrier: "SF", TrackingNumber: "0017"},
			ordering.Refunded{Ref: ref, Amount: 5000, Currency: "KWD"},
			ordering.Closed{Ref: ref, Reason: ordering.Expired})
		s.Settle()
		s.Publish(seckill.Catalog, seckill.ReminderDue{SaleRef: seckill.SaleRef{SaleID: "summer"}, UserID: user, Title: "Tea", StartsAt: s.Clock.In(5 * time.Minute)})
		s.Settle()
	}
	o := order.String()
	s.Get(v1 + "/users/ada/notifications").Has(M{"items.#.body": []string{
		"Tea opens at 3 Jun 2030, 12:05 UTC.",
		"Order " + o + " was closed without being paid.",
		"KWD\u00a05.000 has been refunded for order " + o + ".",
		"Order " + o + " is on its way with SF. Tracking number: 0017",
		"We received $5.00 for order " + o + ".",
		"Order " + o + " comes to ¥500. Pay by 3 Jun 2030, 13:00 UTC to keep it.",
	}})
	s.Get(v1 + "/users/li/notifications?order_id=" + o).Has(M{
		"items.#.title": []string{"订单已关闭", "退款已处理", "订单已发货", "订单已付款", "订单已提交"},
		"items.4.body":  "订单 " + o + " 金额 JP¥500，请在 2030年6月3日 21:00 CST 前付款。",
	})
	s.Get(v1 + "/users/li/notifications?sale_id=summer").Has(M{"items.#.template": []string{"sale_reminder"}, "items.0.status": "delivered"})
	s.Get(v1 + "/users/li/notifications?order_id=other").Has(M{"items.#": 0})
	s.Get(v1 + "/users/ada/quota").Has(M{"used": 0})
}

func TestABuiltInCanBeReplacedSwitchedOffAndRestored(t *testing.T) {
	s := startWith(t, notification.Config{Locale: "zh"})
	place := func() {
		s.Publish(ordering.Catalog, ordering.Placed{
			Ref: ordering.Ref{OrderID: id.New('o', 1), UserID: "ada"}, Total: 100, Currency: "CNY", PayBy: s.Clock.In(time.Hour),
			Items: []ordering.Item{{Title: "Tea", Quantity: 2}},
		})
		s.Settle()
	}
	s.saveTemplate("order_placed", english("Thanks for {{items}}", ""))
	place()
	s.saveTemplate("order_placed", M{"enabled": false})
	place()
	s.Do(http.MethodDelete, v1+"/templates/order_placed", nil).Is(200)
	place()
	s.Get(v1 + "/users/ada/notifications").Has(M{"items.#.title": []string{"订单已提交", "Thanks for Tea × 2"}})
	require.Len(t, s.accepted(), 2)
}

func TestLocalesMayStandInTheBodyItself(t *testing.T) {
	s := start(t)
	s.saveTemplate("hello", M{"en": M{"title": "Hello"}, "zh_cn": M{"title": "你好", "body": "{{name}}"}, "enabled": false})
	s.Get(v1 + "/templates/hello").Has(M{"enabled": false, "locales": M{"en": M{"title": "Hello", "body": ""}, "zh-CN": M{"title": "你好", "body": "{{name}}"}}})
	text := M{"title": "a"}
	for field, body := range map[string]M{
		"body.en.title": {"en": M{"title": "{{name"}},
		"body.en.titel": {"en": M{"title": "a", "titel": "a"}},
		"body.enable":   {"en": text, "enable": false},
		"body.title":    text,
		"body.Bare":     {"Bare": M{"en": text}},
		"body.de":       {"locales": M{"en": text}, "de": text},
	} {
		s.Do(http.MethodPut, v1+"/templates/hello", body).Invalid(field)
	}
}

func TestSwitchingATemplateOffAndOnKeepsItsTexts(t *testing.T) {
	s := start(t)
	for _, name := range []string{"hello", "order_paid"} {
		s.saveTemplate(name, english("Ours", ""))
		for _, enabled := range []bool{false, true} {
			s.saveTemplate(name, M{"enabled": enabled})
			s.Get(v1 + "/templates/" + name).Has(M{"enabled": enabled, "locales.en.title": "Ours"})
			s.Do(http.MethodPut, v1+"/templates/"+name, english("Ours", "")).Has(M{"enabled": enabled})
		}
	}
}

func TestTemplatesComeInPages(t *testing.T) {
	s := start(t)
	s.saveTemplate("welcome", english("a", ""))
	s.saveTemplate("order_paid", english("a", ""))
	first := s.Get(v1 + "/templates?limit=4").Has(M{"items.#.name": []string{"order_closed", "order_paid", "order_placed", "order_refunded"}})
	last := s.Get(v1 + "/templates?limit=4&cursor=" + first.Str("next_cursor")).Has(M{"items.#.name": []string{"order_shipped", "sale_reminder", "welcome"}})
	require.False(t, last.Get("next_cursor").Exists())
}

func TestAPlacedOrderAsksOnlyForWhatIsDue(t *testing.T) {
	s := start(t)
	ref := ordering.Ref{OrderID: id.New('o', 1), UserID: "ada"}
	placed := func(prepaid int64) ordering.Placed {
		checkout := &ordering.Checkout{Charges: ordering.Charges{ShippingFee: 100, Credit: ordering.Credit{Prepaid: prepaid}}}
		return ordering.Placed{Ref: ref, Total: 1000, Currency: "USD", PayBy: s.Clock.In(time.Hour), Checkout: checkout}
	}
	s.Publish(ordering.Catalog, placed(400), placed(1100), ordering.Paid{Ref: ref, Currency: "USD"}, ordering.Refunded{Ref: ref, Currency: "USD"})
	s.Settle()
	s.saveTemplate("order_placed", english("Thanks", "{{amount_due}} of {{total}}"))
	s.Publish(ordering.Catalog, placed(1100))
	s.Settle()
	o := ref.OrderID.String()
	s.Get(v1 + "/users/ada/notifications").Has(M{"items.#.body": []string{
		"$0.00 of $10.00",
		"Order " + o + " has been refunded.",
		"Order " + o + " is confirmed.",
		"There is nothing to pay for order " + o + ".",
		"Order " + o + " comes to $7.00. Pay by 3 Jun 2030, 13:00 UTC to keep it.",
	}})
}
