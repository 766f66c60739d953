package notification

import (
	"strings"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/journal"
)

// variable is one value of a built-in message. It is written out only if the template uses it.
type variable struct {
	name  string
	write func(template.Reader) string
}

func text(name, value string) variable {
	return variable{name, func(template.Reader) string { return value }}
}

func amount(name string, minor int64, currency string) variable {
	return variable{name, func(r template.Reader) string { return r.Money(minor, currency) }}
}

func instant(name string, t clock.Time) variable {
	return variable{name, func(r template.Reader) string { return r.Time(t) }}
}

func items(lines []ordering.Item) variable {
	return variable{"items", func(template.Reader) string {
		written := make([]string, len(lines))
		for i, line := range lines {
			written[i] = line.Label()
		}
		return strings.Join(written, ", ")
	}}
}

func (m *module) tellPlaced(e ordering.Placed) journal.Effect {
	due := e.AmountDue()
	return m.tell(template.OrderPlaced, due == 0, e.Ref,
		amount("total", e.Total, e.Currency), amount("amount_due", due, e.Currency), instant("pay_by", e.PayBy), items(e.Items))
}

func (m *module) tellPaid(e ordering.Paid) journal.Effect {
	return m.tell(template.OrderPaid, e.Amount == 0, e.Ref, amount("amount", e.Amount, e.Currency))
}

func (m *module) tellClosed(e ordering.Closed) journal.Effect {
	return m.tell(template.OrderClosed, false, e.Ref, text("reason", e.Reason))
}

func (m *module) tellShipped(e ordering.Shipped) journal.Effect {
	return m.tell(template.OrderShipped, false, e.Ref, text("carrier", e.Carrier), text("tracking_number", e.TrackingNumber))
}

func (m *module) tellRefunded(e ordering.Refunded) journal.Effect {
	return m.tell(template.OrderRefunded, e.Amount == 0, e.Ref, amount("amount", e.Amount, e.Currency))
}

func (m *module) remind(e seckill.ReminderDue) journal.Effect {
	about := ordering.Ref{UserID: e.UserID, SaleID: e.SaleID}
	return m.tell(template.SaleReminder, false, about, text("title", e.Title), instant("starts_at", e.StartsAt))
}

// tell sends a built-in message, unless the shop has switched it off. Free says that its amount is zero.
func (m *module) tell(name string, free bool, about ordering.Ref, variables ...variable) journal.Effect {
	return journal.Effect{
		Want: func(tx *journal.Tx) {
			users.Want(tx, about.UserID)
			templates.Want(tx, name)
		},
		Decide: func(tx *journal.Tx) error {
			saved := templates.Get(tx, name)
			locales, enabled := template.Resolve(name, saved)
			if !enabled {
				return nil
			} else if free && !template.Replaced(saved) {
				locales = template.Free[name].Locales
			}
			u := userOf(tx, about.UserID)
			reader := template.Reader{Locale: m.rules.LocaleOf(u), Zone: m.rules.ZoneOf(u)}
			// There is nobody to refuse, and a message that is cut short beats none.
			written, _ := template.Render(m.textFor(u, locales), func(name string) string { return valueOf(name, about, variables, reader) })
			message := notice.Compose(events.Ref{UserID: about.UserID}, name, written, events.Terms{Category: events.Transactional})
			message.OrderID, message.SaleID = about.OrderID, about.SaleID
			m.submit(tx, message, u)
			return nil
		},
	}
}

func valueOf(name string, about ordering.Ref, variables []variable, reader template.Reader) string {
	switch name {
	case "user_id":
		return about.UserID
	case "order_id":
		return about.OrderID.String()
	case "sale_id":
		return about.SaleID
	}
	for _, v := range variables {
		if v.name == name {
			return v.write(reader)
		}
	}
	return ""
}
