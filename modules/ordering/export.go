package ordering

import (
	"context"
	"strconv"
	"strings"

	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/money"
	"github.com/shopbell/shopbell/platform/sheet"
	"github.com/shopbell/shopbell/platform/web"
)

// put adds one named cell to a row.
type put func(column string, cell sheet.Cell)

// export streams a search. The header comes from the code that writes the rows, so the two cannot part.
func export[K ~int64, S, T any](filename string, s search[K, S], show func(*S) T, columns func(T, put)) *web.Streamed {
	headers := map[string]string{"Content-Type": sheet.ContentType, "Content-Disposition": `attachment; filename="` + filename + `"`}
	return web.Stream(headers, func(ctx context.Context, to *web.Writer) error {
		var names []string
		columns(*new(T), func(column string, _ sheet.Cell) { names = append(names, column) })
		file := sheet.NewWriter(to, names...)
		var cells []sheet.Cell
		err := s.each(ctx, func(row *S) error {
			cells = cells[:0]
			columns(show(row), func(_ string, cell sheet.Cell) { cells = append(cells, cell) })
			return file.Write(cells...)
		})
		if err != nil {
			return err
		}
		return file.Flush()
	})
}

func orderColumns(v view, put put) {
	own := order.OwnPayment(v.Payments)
	put("order_id", sheet.Text(v.ID.String()))
	put("user_id", sheet.Text(v.UserID))
	put("sale_id", sheet.Text(v.SaleID))
	put("status", sheet.Text(v.Status))
	put("close_reason", sheet.Text(v.CloseReason))
	put("items", itemsCell(v.Items, events.Item.Label))
	put("skus", itemsCell(v.Items, func(i events.Item) string { return i.SKU }))
	put("currency", sheet.Text(v.Currency))
	put("total", moneyCell(v.Total, v.Currency))
	put("shipping_fee", moneyCell(v.ShippingFee, v.Currency))
	put("voucher_code", sheet.Text(v.Voucher.Code))
	put("voucher_amount", moneyCell(v.Voucher.Amount, v.Currency))
	put("prepaid", moneyCell(v.Prepaid, v.Currency))
	put("amount_due", moneyCell(v.AmountDue, v.Currency))
	put("payment_id", sheet.Text(own.PaymentID))
	put("refunded", moneyCell(own.Refunded, v.Currency))
	put("refund_due", sheet.Text(strconv.FormatBool(v.RefundDue)))
	put("address", sheet.Text(v.Address.String()))
	put("invoice", sheet.Text(v.Invoice.String()))
	put("carrier", sheet.Text(v.Carrier))
	put("tracking_number", sheet.Text(v.TrackingNumber))
	put("placed_at", timeCell(v.PlacedAt))
	put("paid_at", timeCell(v.PaidAt))
	put("shipped_at", timeCell(v.ShippedAt))
	put("received_at", timeCell(v.ReceivedAt))
	put("ended_at", timeCell(v.EndedAt))
}

func entryColumns(e entry, put put) {
	if e.Kind == moneyOut {
		e.Amount = -e.Amount // so that the column sums to what the shop holds
	}
	put("at", timeCell(e.At))
	put("kind", sheet.Text(e.Kind))
	put("order_id", sheet.Text(e.OrderID.String()))
	put("user_id", sheet.Text(e.UserID))
	put("sale_id", sheet.Text(e.SaleID))
	put("payment_id", sheet.Text(e.PaymentID))
	put("refund_id", sheet.Text(e.RefundID))
	put("currency", sheet.Text(e.Currency))
	put("amount", moneyCell(e.Amount, e.Currency))
	put("outcome", sheet.Text(e.Outcome))
	put("reason", sheet.Text(e.Reason))
}

func itemsCell(items []events.Item, show func(events.Item) string) sheet.Cell {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = show(item)
	}
	return sheet.Text(strings.Join(parts, "; "))
}

func moneyCell(amount int64, currency string) sheet.Cell {
	return sheet.Decimal(money.Decimal(amount, currency))
}

func timeCell(t clock.Time) sheet.Cell {
	if t == 0 {
		return sheet.Cell{}
	}
	return sheet.Time(t.Std())
}
