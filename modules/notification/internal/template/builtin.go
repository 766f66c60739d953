package template

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/problem"
)

// The templates of the messages that Shopbell sends by itself.
const (
	OrderPlaced   = "order_placed"
	OrderPaid     = "order_paid"
	OrderClosed   = "order_closed"
	OrderShipped  = "order_shipped"
	OrderRefunded = "order_refunded"
	SaleReminder  = "sale_reminder"
)

// BuiltIn is a template that comes with Shopbell.
type BuiltIn struct {
	Locales map[string]events.Text
	// Variables are what a replacement may use.
	Variables []string
}

func builtIn(variables string, en, zh [2]string) BuiltIn {
	return BuiltIn{
		Locales:   map[string]events.Text{"en": {Title: en[0], Body: en[1]}, "zh": {Title: zh[0], Body: zh[1]}},
		Variables: strings.Fields("user_id sale_id " + variables),
	}
}

// BuiltIns holds them by name.
var BuiltIns = map[string]BuiltIn{
	OrderPlaced: builtIn("order_id items total amount_due pay_by",
		[2]string{"Your order is placed", "Order {{order_id}} comes to {{amount_due}}. Pay by {{pay_by}} to keep it."},
		[2]string{"订单已提交", "订单 {{order_id}} 金额 {{amount_due}}，请在 {{pay_by}} 前付款。"}),
	OrderPaid: builtIn("order_id amount",
		[2]string{"Your order is paid", "We received {{amount}} for order {{order_id}}."},
		[2]string{"订单已付款", "订单 {{order_id}} 已收到付款 {{amount}}。"}),
	OrderClosed: builtIn("order_id reason",
		[2]string{"Your order is closed", "Order {{order_id}} was closed without being paid."},
		[2]string{"订单已关闭", "订单 {{order_id}} 未付款，现已关闭。"}),
	OrderShipped: builtIn("order_id carrier tracking_number",
		[2]string{"Your order has shipped", "Order {{order_id}} is on its way with {{carrier}}. Tracking number: {{tracking_number}}"},
		[2]string{"订单已发货", "订单 {{order_id}} 已由 {{carrier}} 发出，运单号：{{tracking_number}}"}),
	OrderRefunded: builtIn("order_id amount",
		[2]string{"Your refund is on its way", "{{amount}} has been refunded for order {{order_id}}."},
		[2]string{"退款已处理", "订单 {{order_id}} 已退款 {{amount}}。"}),
	SaleReminder: builtIn("title starts_at",
		[2]string{"Your sale opens soon", "{{title}} opens at {{starts_at}}."},
		[2]string{"抢购即将开始", "{{title}} 将于 {{starts_at}} 开始。"}),
}

// Free holds the texts for an order with nothing to pay, which must neither ask for money nor speak of any.
var Free = map[string]BuiltIn{
	OrderPlaced: builtIn("order_id",
		[2]string{"Your order is placed", "There is nothing to pay for order {{order_id}}."},
		[2]string{"订单已提交", "订单 {{order_id}} 无需付款。"}),
	OrderPaid: builtIn("order_id",
		[2]string{"Your order is confirmed", "Order {{order_id}} is confirmed."},
		[2]string{"订单已确认", "订单 {{order_id}} 已确认。"}),
	OrderRefunded: builtIn("order_id",
		[2]string{"Your order is refunded", "Order {{order_id}} has been refunded."},
		[2]string{"退款已处理", "订单 {{order_id}} 已退款。"}),
}

// Replaced reports whether the shop has saved texts of its own.
func Replaced(saved *events.TemplateSaved) bool { return saved != nil && len(saved.Locales) > 0 }

// Resolve returns a template as it stands, given what the shop has saved under its name, if anything.
// Locales is nil if there is no such template.
func Resolve(name string, saved *events.TemplateSaved) (locales map[string]events.Text, enabled bool) {
	if Replaced(saved) {
		return saved.Locales, saved.Enabled
	}
	return BuiltIns[name].Locales, saved == nil || saved.Enabled
}

// Tidy checks a template's texts, which are under at in the request, and gives each locale its one spelling.
func Tidy(at, name string, locales map[string]events.Text) (map[string]events.Text, error) {
	tidy := map[string]events.Text{}
	for _, tag := range slices.Sorted(maps.Keys(locales)) {
		at := at + "." + tag
		locale, err := Locale(tag)
		if err != nil {
			return nil, problem.Invalid(at, "%v", err)
		} else if _, taken := tidy[locale]; taken {
			return nil, problem.Invalid(at, "%s is given twice", locale)
		} else if err := Check(at, locales[tag], BuiltIns[name].Variables); err != nil {
			return nil, err
		}
		tidy[locale] = locales[tag]
	}
	return tidy, nil
}

// Save decides a template. What is left out stays as it is, so a switch loses no text, and a new text switches nothing on.
func Save(name string, before *events.TemplateSaved, locales map[string]events.Text, enabled *bool) (events.TemplateSaved, error) {
	before = cmp.Or(before, &events.TemplateSaved{Enabled: true})
	if len(locales) == 0 {
		locales = before.Locales
	}
	saved := events.TemplateSaved{TemplateRef: events.TemplateRef{Name: name}, Locales: locales, Enabled: *cmp.Or(enabled, &before.Enabled)}
	if _, isBuiltIn := BuiltIns[name]; len(locales) == 0 && !isBuiltIn {
		return saved, problem.Invalid("body.locales", `expected at least one, such as {"en": {"title": "…", "body": "…"}}`)
	}
	return saved, nil
}
