//go:build servers

package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
)

func TestConsoleRunsASaleFromStartToRefund(t *testing.T) {
	s := serve(t)
	b := openConsole(t, s.URL, s.Process.Key)
	b.sees("No sales yet")

	b.press("New sale")
	b.fill("Title", "Spring drop", "Sale id", "spring", "Currency", "KWD", "Item", "Bell", "SKU", "bell", "Price", "5,000", "Stock", "1", "Time to pay", "soon")
	b.press("Create the sale")
	b.sees("Write an amount of KWD like 1250.000")
	b.fill("Price", "5")
	b.press("Create the sale")
	b.until(`return document.activeElement.name === "pay_within" && document.activeElement.ariaInvalid`)
	b.fill("Time to pay", "30m")
	b.press("Create the sale")
	b.sees("Spring drop Open", "KWD 5.000", "Available 1")
	s.Get("/v1/seckill/sales/spring").Has(M{"items.0.price": 5000})

	b.press("Pause")
	b.sees("Spring drop Paused")
	b.press("Resume")
	b.ask("Top up", "Units to add", "1")
	b.sees("Spring drop Open", "Available 2")

	b.ask("Test purchase", "User", "ada")
	b.sees("Unpaid")
	b.ask("Record a payment", "Payment id", "pay-1")
	b.ask("Ship", "Carrier", "DHL", "Tracking number", "0017")
	b.sees("Shipped", "0017")
	b.ask("Refund", "Amount (KWD)", "1.25")
	b.sees("KWD 1.250")
	b.press("Refund")
	b.press("With a full refund, put the units back on sale")
	b.shoot("refund")
	b.confirm("Refund")
	b.sees("Refunded Details", "Seckill", "Ordering order.refunded", "Notification notification.accepted", "Inbox")
	b.until(`return document.querySelector(".timeline .badge").innerText === "Seckill"`)
	s.AwaitSettled()
	s.Get("/v1/ordering/orders").Has(M{"items.#": 1, "items.0.status": "refunded", "items.0.refunds.#.amount": []int{1250, 3750}})

	b.press("spring")
	b.sees("Available 2", "Won 1")
	b.ask("End the sale")
	b.sees("Spring drop Ended")
}

func TestConsoleFindsShipsAndExportsOrders(t *testing.T) {
	s := serve(t)
	place := func(user, currency string, price int) string {
		return s.Post("/v1/ordering/orders", M{"user_id": user, "currency": currency,
			"items": []M{{"sku": "s", "title": "Bell", "price": price, "quantity": 1}}}).Is(201).Str("id")
	}
	yen, dollars := place("yen", "JPY", 500), place("dollars", "USD", 500)
	place("dinars", "IQD", 5000) // browsers think that it has no minor unit
	place("largest", "USD", 1<<53-1)
	s.Post("/v1/ordering/orders/"+yen+"/payments", M{"payment_id": "p1", "amount": 500, "currency": "JPY"}).Is(200)
	s.Post("/v1/ordering/orders/"+dollars+"/payments", M{"payment_id": "p2", "amount": 499, "currency": "USD"}).Is(200)

	b := openConsole(t, s.URL, s.Process.Key)
	b.press("Orders")
	b.sees("¥500", "$5.00", "IQD 5.000", "$90,071,992,547,409.91")
	b.fill("Status", "Paid")
	b.press("Search")
	b.until(`return document.querySelectorAll("tbody tr").length === 1`)

	downloads := t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
	require.NoError(t, err)
	b.press("Export CSV")
	var exported []byte
	testkit.Await(t, "the download", func() (bool, any) {
		exported, err = os.ReadFile(filepath.Join(downloads, "orders.csv"))
		return len(exported) > 0, err
	})
	require.Contains(t, string(exported), yen)
	require.NotContains(t, string(exported), dollars)

	b.press("Ship from a file")
	b.attach("Order ID;Carrier;Tracking number\r\n" + yen + ";DHL;0017\r\n" + dollars + ";DHL;0018\r\n")
	b.press("Ship from a file")
	b.sees("Shipped 1", "Line 3:", "No orders match")
	b.press("Back")

	b.press("Money owed")
	b.sees("Wrong amount $4.99")
	b.press(dollars)
	b.ask("Refund")
	b.ask("Cancel the order", "Why", "Asked by phone")
	b.sees("Cancelled Asked by phone")
	b.visit("orders/owed")
	b.sees("Nothing is owed")
	b.press("Payments and refunds")
	b.sees("−$4.99")

	for range 20 {
		place("later", "USD", 1)
	}
	b.press("All orders")
	b.press("Next")
	b.sees("¥500")
	b.press("Previous")
	b.sees("later")
}
