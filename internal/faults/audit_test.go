package faults

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

var noon = time.Date(2030, time.June, 3, 12, 0, 0, 0, time.UTC)

func seconds(from, to int) Span {
	return Span{noon.Add(time.Duration(from) * time.Second), noon.Add(time.Duration(to) * time.Second)}
}

// write appends an event at noon, and returns its name as a cause.
func (h *History) write(module, kind, cause, data string) string {
	position := len(h.Logs[module]) + 1
	h.Logs[module] = append(h.Logs[module], gjson.Parse(fmt.Sprintf(
		`{"position":%d,"type":%q,"at":%q,"causation_id":%q,"data":{%s}}`, position, kind, noon.Format(time.RFC3339), cause, data)))
	return fmt.Sprint(module, ":", position)
}

func (h *History) grant(event, subject, id string) {
	h.Requests = append(h.Requests, Request{Event: event, Subject: subject, ID: id, Granted: true, Attempt: Attempt{Span: seconds(-1, 1)}})
}

func (h *History) notify(cause, user, category, title string) {
	data := fmt.Sprintf(`"user_id":%q,"category":%q,"title":%q`, user, category, title)
	h.write("inbox", "message.delivered", h.write("notification", "notification.accepted", cause, data), data)
	if cause == "" {
		h.grant("notification.accepted", title, "")
	}
}

// purchase writes a whole story, up to payment.
func (h *History) purchase(user, id string, pay bool) {
	data := fmt.Sprintf(`"sale_id":"s","user_id":%q,"reservation_id":%q,"order_id":%[2]q`, user, id)
	h.grant("reservation.held", "s/"+user, id)
	h.notify(h.write("ordering", "order.placed", h.write("seckill", "reservation.held", "", data), data), user, "transactional", "Placed")
	if pay {
		h.grant("order.paid", id, "")
		paid := h.write("ordering", "order.paid", "", data)
		h.notify(paid, user, "transactional", "Paid")
		h.write("seckill", "reservation.sold", paid, data)
	}
}

// sound has one unit left, and Ada at her limit and her cap.
func sound() *History {
	h := &History{Logs: map[string][]gjson.Result{}, Reads: []Read{{What: "order", Got: "paid", Want: "paid", Span: seconds(0, 1)}}}
	h.write("seckill", "sale.created", "", `"sale_id":"s","items":[{"stock":2}]`)
	h.write("seckill", "sale.stock_changed", "", `"sale_id":"s","delta":1`)
	h.grant("sale.created", "s", "")
	h.grant("sale.stock_changed", "s", "")
	h.purchase("ada", "r1", true)
	h.purchase("ada", "r2", true)
	h.notify("", "ada", "marketing", "First")
	h.notify("", "ada", "marketing", "Second")
	return h
}

func TestTheAuditorFindsEachKindOfDamage(t *testing.T) {
	refuse := func(h *History, at Span) { h.Requests[2].Granted, h.Requests[2].Attempt = false, Attempt{at, true} }
	for name, c := range map[string]struct {
		damage func(*History)
		finds  []string
	}{
		"nothing":             {func(*History) {}, nil},
		"a win is lost":       {func(h *History) { h.grant("reservation.held", "s/bob", "r3") }, []string{"lost"}},
		"a payment is lost":   {func(h *History) { h.grant("order.paid", "r3", "") }, []string{"lost"}},
		"a win has a new id":  {func(h *History) { h.Requests[2].ID = "r9" }, []string{"lost"}},
		"a retry counts anew": {func(h *History) { h.write("seckill", "sale.stock_changed", "", `"sale_id":"s","delta":1`) }, []string{"not granted"}},
		"a winner is refused": {func(h *History) { refuse(h, seconds(1, 2)) }, []string{"not granted"}},
		"a stuck attempt wins after its retry was refused": {func(h *History) { refuse(h, seconds(-2, -1)) }, nil},
		"a restore undoes a win": {func(h *History) {
			h.grant("reservation.held", "s/bob", "r3")
			h.Undone = []Span{seconds(0, 5)}
		}, nil},
		"a win from before the backup is lost": {func(h *History) {
			h.grant("reservation.held", "s/bob", "r3")
			h.Undone = []Span{seconds(2, 5)}
		}, []string{"lost"}},
		"one unit too many":     {func(h *History) { h.purchase("bob", "r3", true); h.purchase("cy", "r4", true) }, []string{"oversold"}},
		"one past the limit":    {func(h *History) { h.purchase("ada", "r3", true) }, []string{"limit passed"}},
		"a hold never ends":     {func(h *History) { h.purchase("bob", "r3", false) }, []string{"left locked"}},
		"a sale is released":    {func(h *History) { h.write("seckill", "reservation.released", "", `"reservation_id":"r1"`) }, []string{"ended twice"}},
		"one past the cap":      {func(h *History) { h.notify("", "ada", "marketing", "Third") }, []string{"cap passed"}},
		"a message is missing":  {func(h *History) { h.Logs["inbox"] = h.Logs["inbox"][:5] }, []string{"effect missing"}},
		"a message is doubled":  {func(h *History) { h.write("inbox", "message.delivered", "notification:1", `"user_id":"ada"`) }, []string{"effect too many"}},
		"a message is orphaned": {func(h *History) { h.write("inbox", "message.delivered", "notification:99", `"user_id":"ada"`) }, []string{"effect too many"}},
		"a log has a hole":      {func(h *History) { h.Logs["inbox"] = slices.Delete(h.Logs["inbox"], 1, 2) }, []string{"effect missing", "gap"}},
		"a read goes back":      {func(h *History) { h.Reads[0].Got = "unpaid" }, []string{"stale read"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := sound()
			c.damage(h)
			var kinds []string
			for _, finding := range Audit(h) {
				kind, _, _ := strings.Cut(finding, ":")
				kinds = append(kinds, kind)
			}
			require.Equal(t, c.finds, kinds)
		})
	}
}
