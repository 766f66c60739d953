package faults

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Audit returns every way in which a history breaks the guarantees. It shares no
// code with the product, and reads only the public feeds.
func Audit(h *History) []string {
	a := &auditor{History: h}
	a.gapless()
	a.promises()
	a.stock()
	a.caps()
	a.effects()
	a.reads()
	slices.Sort(a.findings)
	return a.findings
}

type auditor struct {
	*History
	findings []string
}

func (a *auditor) find(format string, args ...any) {
	a.findings = append(a.findings, fmt.Sprintf(format, args...))
}

func (a *auditor) gapless() {
	for module, log := range a.Logs {
		for i, e := range log {
			if e.Get("position").Int() != int64(i+1) {
				a.find("gap: the log of %s has no event %d", module, i+1)
				break
			}
		}
	}
}

// stock follows each sale through its log. Every purchase is of one unit.
func (a *auditor) stock() {
	left, owned, open := map[string]int64{}, map[string]int{}, map[string]bool{}
	for _, e := range a.Logs["seckill"] {
		sale, reservation := e.Get("data.sale_id").Str, e.Get("data.reservation_id").Str
		buyer := sale + "/" + e.Get("data.user_id").Str
		switch kind := e.Get("type").Str; kind {
		case "sale.created":
			left[sale] = e.Get("data.items.0.stock").Int()
		case "sale.stock_changed":
			left[sale] += e.Get("data.delta").Int()
		case "reservation.held":
			open[reservation] = true
			if left[sale]--; left[sale] < 0 {
				a.find("oversold: %s, by %s", sale, reservation)
			}
			if owned[buyer]++; owned[buyer] > userLimit {
				a.find("limit passed: %s", buyer)
			}
		case "reservation.released":
			left[sale]++
			owned[buyer]--
			fallthrough
		case "reservation.sold":
			if !open[reservation] {
				a.find("ended twice: %s, by %s", reservation, kind)
			}
			delete(open, reservation)
		}
	}
	for reservation := range open {
		a.find("left locked: %s", reservation)
	}
}

func (a *auditor) caps() {
	sent := map[string]int{}
	for _, e := range a.Logs["notification"] {
		if e.Get("type").Str == "notification.accepted" && e.Get("data.category").Str == "marketing" {
			day, _, _ := strings.Cut(e.Get("at").Str, "T") // the shop is on UTC
			user := e.Get("data.user_id").Str + " on " + day
			if sent[user]++; sent[user] > dailyCap {
				a.find("cap passed: %s", user)
			}
		}
	}
}

// consequences lists what each type of event must cause in other modules.
var consequences = map[string][]string{
	"reservation.held":      {"order.placed"},
	"order.placed":          {"notification.accepted"},
	"order.paid":            {"notification.accepted", "reservation.sold"},
	"order.closed":          {"notification.accepted", "reservation.released"},
	"order.shipped":         {"notification.accepted"},
	"order.refunded":        {"notification.accepted"},
	"notification.accepted": {"message.delivered"},
}

// effects wants each consequence once, about the same user as its cause, and no
// consequence of an event that is not there.
func (a *auditor) effects() {
	type effect struct{ kind, cause, user string }
	balance, caused := map[effect]int{}, map[string]bool{}
	a.each(func(module string, e gjson.Result) {
		for _, kind := range consequences[e.Get("type").Str] {
			balance[effect{kind, module + ":" + e.Get("position").Raw, e.Get("data.user_id").Str}]--
			caused[kind] = true
		}
	})
	a.each(func(_ string, e gjson.Result) {
		if kind, cause := e.Get("type").Str, e.Get("causation_id").Str; caused[kind] && cause != "" {
			balance[effect{kind, cause, e.Get("data.user_id").Str}]++
		}
	})
	for e, n := range balance {
		if n < 0 {
			a.find("effect missing: %s for %s, of %s", e.kind, e.user, e.cause)
		} else if n > 0 {
			a.find("effect too many: %s for %s, of %s", e.kind, e.user, e.cause)
		}
	}
}

func (a *auditor) reads() {
	for _, r := range a.Reads {
		if r.Got != r.Want && !a.undone(r.Span) {
			a.find("stale read: %s is %q, not %q", r.What, r.Got, r.Want)
		}
	}
}

func (a *auditor) each(visit func(module string, e gjson.Result)) {
	for module, log := range a.Logs {
		for _, e := range log {
			visit(module, e)
		}
	}
}
