package faults

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// topic is a type of event, and what it is about.
type topic struct{ event, subject string }

// subjects gives the topic of an event that a client can ask for, and the id that
// its answer holds. Unasked says that it also happens by itself.
func subjects(e gjson.Result) (t topic, id string, unasked bool) {
	data := func(field string) string { return e.Get("data." + field).Str }
	switch t.event = e.Get("type").Str; t.event {
	case "sale.created", "sale.stock_changed":
		t.subject = data("sale_id")
	case "reservation.held":
		t.subject, id = data("sale_id")+"/"+data("user_id"), data("reservation_id")
	case "order.paid", "refund.due", "order.shipped", "order.refunded", "order.closed":
		t.subject, unasked = data("order_id"), data("reason") == "expired"
	case "notification.accepted":
		t.subject, id, unasked = data("title"), data("notification_id"), data("category") != "marketing"
	case "message.published":
		t.subject = data("title")
	default:
		unasked = true
	}
	return t, id, unasked
}

// promises wants an event for each request that was granted, and a request for each event.
func (a *auditor) promises() {
	type account struct {
		ids       []string
		requested []time.Time // of the events that need a request, oldest first
		least     int
		granted   int
		doubtful  []time.Time
		promised  []string
	}
	accounts := map[topic]*account{}
	of := func(t topic) *account {
		if accounts[t] == nil {
			accounts[t] = &account{}
		}
		return accounts[t]
	}
	a.each(func(_ string, e gjson.Result) {
		t, id, unasked := subjects(e)
		books := of(t)
		if books.ids = append(books.ids, id); !unasked {
			books.requested = append(books.requested, e.Get("at").Time())
		}
	})
	for _, r := range a.Requests {
		books := of(topic{r.Event, r.Subject})
		switch {
		case r.Granted && a.undone(r.Span):
			books.granted++
		case r.Granted:
			books.granted, books.least, books.promised = books.granted+1, books.least+1, append(books.promised, r.ID)
		case r.Retry:
			// Refusals are not remembered, so an attempt that was stuck in a frozen replica may yet succeed.
			books.doubtful = append(books.doubtful, r.From)
		}
	}
	for t, books := range accounts {
		if len(books.ids) < books.least || slices.ContainsFunc(books.promised, func(id string) bool { return !slices.Contains(books.ids, id) }) {
			a.find("lost: %s of %s was acknowledged as %q, and is stored as %q", t.event, t.subject, books.promised, books.ids)
		}
		// Only an event from after a refusal can be the late work of that request: a winner who retries is never refused.
		late := slices.DeleteFunc(books.doubtful, func(refused time.Time) bool {
			return !slices.ContainsFunc(books.requested, refused.Before)
		})
		if len(books.requested) > books.granted+len(late) {
			a.find("not granted: %s of %s is stored %d times, and was granted %d times", t.event, t.subject, len(books.requested), books.granted)
		}
	}
}
