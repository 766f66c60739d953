//go:build servers

package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/internal/launch"
)

func TestStorefrontCountsDownSellsAndRings(t *testing.T) {
	dir := t.TempDir()
	out, err := exec.Command("go", "build", "-o", dir, "../docs/storefront").CombinedOutput()
	require.NoError(t, err, "%s", out)
	address, _, err := launch.FreeAddress()
	require.NoError(t, err)
	origin := "http://" + address

	s := serve(t, "--cors-origin="+origin)
	s.Post("/v1/seckill/sales", M{"id": "spring-drop", "title": "Spring <b>drop</b>", "currency": "USD", "starts_at": time.Now().Add(time.Hour),
		"items": []M{{"sku": "bell", "title": "Bell", "price": 4900, "stock": 1}}}).Is(201)
	storefront := &launch.Process{
		Path: filepath.Join(dir, "storefront"), Args: []string{"-listen", address, "-shopbell", s.URL}, Dir: dir,
		Env: append(os.Environ(), "SHOPBELL_API_KEY="+s.Process.Key), Ready: launch.AnswersOK(origin),
	}
	require.NoError(t, storefront.Start())
	t.Cleanup(func() { require.NoError(t, storefront.Kill()) })

	b := openTab(t, origin)
	b.sees("Spring <b>drop</b>", "Opens in 59:")
	b.until(`return document.getElementById("buy").disabled`)
	s.Do("PATCH", "/v1/seckill/sales/spring-drop", M{"starts_at": time.Now().Add(2 * time.Second)}).Is(200)
	b.sees("1 left")
	b.press("Buy")
	b.sees("It is yours", "Sold out", "Inbox 1")
	order := s.Get("/v1/ordering/orders").Has(M{"items.#": 1})
	b.sees(order.Str("items.0.id"))

	s.Post("/v1/inbox/messages", M{"title": "Thank you <i>all</i>", "body": "More next week."}).Is(201)
	b.sees("Inbox 2")
	b.until(`return document.querySelectorAll("#messages li").length === 2`)
	b.press("🔔 Inbox 2")
	b.sees("Thank you <i>all</i>", "Inbox 0")
	b.shoot("storefront")
	s.Get("/v1/inbox/users/" + order.Str("items.0.user_id") + "/unread").Has(M{"unread": 0})
}
