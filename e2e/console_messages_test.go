//go:build servers

package e2e_test

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/console"
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/webhook/webhooktest"
)

func TestConsoleWritesMessagesAndExplainsTheirFate(t *testing.T) {
	s := serve(t, "--daily-cap=1")
	b := openConsole(t, s.URL, s.Process.Key)
	b.press("Messages")
	b.press("Write a message")
	b.fill("Title", "Members first", "Text", "Doors open at nine.", "To", "A segment", "Segment", "member", "Send at", "2099-01-01T09:00")
	b.sees("Preview Members first Doors open at nine.")
	b.shoot("write")
	b.press("Send")
	b.sees("Segment member Scheduled")
	b.ask("Publish now")
	b.sees("Published")
	b.press("Edit")
	b.fill("Title", "Members go first")
	b.press("Save")
	b.sees("Inbox messages", "Members go first")
	s.Get("/v1/inbox/users/ada/messages?segment=member").Has(M{"items.#.title": []string{"Members go first"}})
	s.Get("/v1/inbox/users/ada/unread").Has(M{"unread": 0})

	b.press("Campaigns")
	b.press("New campaign")
	b.fill("Title", "First offer", "Users", "ada\n\n bob \n")
	b.press("Create the campaign")
	b.sees("Completed Sent 2")
	b.press("New campaign")
	b.fill("Title", "Second offer for {{name}}")
	b.press("Create the campaign")
	b.press("Add recipients")
	b.attach("user_id,name\nada,Ada\ncy,Cy\n")
	b.confirm("Add recipients")
	b.ask("Start")
	b.sees("Sent 1 Daily cap reached 1")

	s.AwaitSettled()
	b.press("Look up a user")
	b.fill("User", "ada", "Their segments, with commas between", "member")
	b.press("Search")
	b.sees("Second offer for Ada", "Suppressed Daily cap reached", "Inbox · Delivered", "1 of 1", "Members go first")
	b.shoot("user")

	b.press("Inbox messages")
	b.ask("Withdraw")
	b.sees("Withdrawn")
	s.Get("/v1/inbox/users/ada/unread?segment=member").Has(M{"broadcast": 0})
}

// The product's own consumers park nothing, so this shop has one more that does.
func TestConsoleRetriesWhatFailed(t *testing.T) {
	var mended atomic.Bool
	picky := testkit.Stub(event.NewCatalog("picky"))
	picky.Mount = func(h *host.Host) error {
		h.React(ordering.Catalog, bus.FromBeginning, bus.On(func(ordering.Placed) journal.Effect {
			return journal.Effect{Decide: func(*journal.Tx) error {
				if !mended.Load() {
					return errors.New("not today")
				}
				return nil
			}}
		}))
		return nil
	}
	receiver := webhooktest.New(t)
	receiver.Answer(http.StatusGone)
	var cfg shopbell.Config
	cfg.Notification.WebhookURL, cfg.Notification.WebhookSecret = receiver.URL, receiver.Secret
	shop := testkit.Start(t, append(shopbell.Modules(cfg), picky)...)
	require.NoError(t, console.Mount(shop.Service.API.Mux()))
	shop.Post("/v1/ordering/orders", M{"user_id": "ada", "currency": "USD", "items": []M{{"sku": "s", "title": "Bell", "price": 1, "quantity": 1}}}).Is(201)

	b := openConsole(t, shop.URL, testkit.Key)
	b.press("System")
	b.sees("Ordering → picky Parked", "not today", "Webhook · Failed", "410")
	b.shoot("failures")
	receiver.Answer(http.StatusNoContent)
	b.press("Retry")
	b.sees("No delivery has failed")
	receiver.Wait(2)
	mended.Store(true)
	b.press("Retry")
	b.sees("Nothing is parked", "Settled")

	b.press("Events")
	b.fill("Module", "ordering", "Correlation id", "not one")
	b.press("Search")
	b.sees("query.correlation_id")
	b.fill("Correlation id", " ")
	b.press("Search")
	b.press("order.placed")
	b.sees(`"user_id": "ada"`)

	b.press("API")
	b.fill("Route or code", "queue_full")
	b.press("Search")
	b.until(`return document.querySelectorAll("details").length < 3`)
	b.press("/v1/seckill/sales/{id}/reservations")
	b.sees("Idempotency-Key (header)", "user_id", "Reply 201")
	b.shoot("reference")
}
