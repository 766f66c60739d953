//go:build servers

package e2e_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// furnish uses one text as every id and title of a shop, and returns each screen with what it must show.
func furnish(s *server, text string) [][2]string {
	id := url.QueryEscape(text)
	s.Post("/v1/seckill/sales", M{"id": text, "title": text, "currency": "USD", "items": []M{{"sku": text, "title": text, "price": 500, "stock": 9}}}).Is(201)
	order := s.Post("/v1/seckill/sales/"+url.PathEscape(text)+"/reservations", M{"user_id": text}).Is(201).Str("order_id")
	s.AwaitSettled()
	s.Post("/v1/ordering/orders/"+order+"/payments", M{"payment_id": text, "amount": 1, "currency": "USD"}).Is(200)
	message := s.Post("/v1/inbox/messages", M{"title": text, "body": text, "user_ids": []string{text}}).Is(201).Str("id")
	s.Post("/v1/notification/campaigns", M{"title": text, "body": text, "user_ids": []string{text}}).Is(201)
	s.AwaitSettled()
	return [][2]string{
		{"sales", text}, {"sales/new", "SKU"}, {"sales/sale?id=" + id, text},
		{"orders?user_id=" + id, text}, {"orders/owed", text}, {"orders/payments", text}, {"orders/order?id=" + order, text},
		{"messages", text}, {"messages/write?id=" + message, text}, {"messages/campaigns", text}, {"messages/campaigns/new", "CSV"}, {"messages/user?id=" + id, text},
		{"system", "→"}, {"system/events", text}, {"api", "/v1/status"},
	}
}

// tour requires that no screen fails, is wider than the window, or has a control with no name.
func (b *tab) tour(name string, screens [][2]string) {
	b.t.Helper()
	for _, screen := range screens {
		b.visit(screen[0])
		b.sees(screen[1])
		path, _, _ := strings.Cut(screen[0], "?")
		b.shoot(name + "-" + strings.ReplaceAll(path, "/", "-"))
		require.JSONEq(b.t, `{"alerts": 0, "images": 0, "overflow": 0, "unnamed": 0, "blanks": false}`, b.until(`
			const count = (selector, chosen = () => true) => [...document.querySelectorAll(selector)].filter(chosen).length;
			return JSON.stringify({
				alerts: count("[role=alert]"), images: count("main img"), overflow: document.documentElement.scrollWidth - innerWidth,
				unnamed: count("a, button, input, select, textarea", (e) => !(e.ariaLabel || e.labels?.length || e.textContent)),
				blanks: /undefined|NaN|\[object/.test(document.body.innerText),
			})`).(string), screen[0])
	}
}

func TestConsoleShowsUsersTextAsTextOnEveryScreen(t *testing.T) {
	s := serve(t)
	screens := furnish(s, `"><img src=x onerror=alert(1)>/?#&%{0}$&铃`+strings.Repeat("W", 70))
	b := openConsole(t, s.URL, s.Process.Key)
	b.tour("desk", screens)
	b.do(chromedp.EmulateViewport(800, 1000))
	b.tour("tablet", screens)

	b.press("Light or dark")
	b.press("中文")
	b.sees("API 参考")
	b.until(`return document.documentElement.lang === "zh-CN" && getComputedStyle(document.documentElement).colorScheme === "dark"`)
	b.do(chromedp.EmulateViewport(360, 740))
	b.tour("phone", screens)
}

func TestConsoleByKeyboardAndThroughFailures(t *testing.T) {
	s := serve(t)
	b := openTab(t, s.URL+"/#/sales/sale?id=missing")
	b.until(`return document.activeElement.name === "key"`)
	b.do(chromedp.KeyEvent("wrong" + kb.Enter))
	b.sees("This key does not open the console")
	b.shoot("sign-in")
	b.fill("API key", " "+s.Process.Key+" ")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.sees("There is no sale with this id")

	s.Post("/v1/seckill/sales", M{"id": "missing", "title": "Found", "currency": "USD", "items": []M{{"sku": "s", "title": "Bell", "price": 1, "stock": 1}}}).Is(201)
	b.sees("Found Open")
	b.do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Enter))
	b.until(`return scope.ariaLabel === "Top up"`)
	b.do(chromedp.KeyEvent(kb.Tab + "4" + kb.Enter))
	b.sees("Available 5")
	b.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	b.until(`return document.activeElement.innerText === "Resume"`)

	b.visit("sales")
	require.NoError(t, s.Process.Stop())
	b.sees("The server cannot be reached", "Found")
	require.NoError(t, s.Process.Start())
	b.until(`return !document.querySelector("[role=alert]")`)

	b.press("Sign out")
	b.sees("API key")
	b.until(`return sessionStorage.length === 0`)
}
