package notification

import (
	"cmp"
	"context"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

// Request asks for one notification.
type Request struct {
	UserID web.Name `json:"user_id"`
	Content
	events.Terms
}

type receipt struct {
	ID     id.ID      `json:"id"`
	Status string     `json:"status" enum:"scheduled,accepted,suppressed"`
	Reason string     `json:"reason,omitempty" enum:"daily_cap,duplicate,muted,expired,unreachable,quiet_hours" doc:"Why it is suppressed, or waits longer than was asked."`
	SendAt clock.Time `json:"send_at,omitzero"`
}

func (m *module) send(ctx context.Context, in *struct{ Body Request }) (receipt, error) {
	return journal.Do(ctx, m.journal, m.sendCommand("body", &in.Body))
}

type batchItem struct {
	Request
	web.Keyed
}

func (m *module) sendBatch(ctx context.Context, in *struct{ Body web.Requests[batchItem] }) (web.Results[receipt], error) {
	return web.Batch(ctx, m.journal, in.Body, func(at string, item *batchItem) journal.Command[receipt] {
		return m.sendCommand(at, &item.Request)
	})
}

func (m *module) sendCommand(at string, r *Request) journal.Command[receipt] {
	userID, literal := string(r.UserID), r.Template == "" && len(r.Data) == 0
	invalid := cmp.Or(r.check(at, literal), m.rules.CheckTerms(at, r.Terms))
	return journal.Command[receipt]{
		Want: func(tx *journal.Tx) {
			wantUser(tx, userID, r.DedupeKey)
			r.want(tx)
		},
		Decide: func(tx *journal.Tx) (receipt, error) {
			if invalid != nil {
				return receipt{}, invalid
			}
			u, text := userOf(tx, userID), r.own()
			if !literal {
				locales, err := r.locales(tx, at)
				if err != nil {
					return receipt{}, err
				}
				if text, err = template.Render(m.textFor(u, locales), template.Data(userID, r.data())); err != nil {
					return receipt{}, problem.Invalid(at+".data", "%v", err)
				}
			}
			n := notifications.Get(tx, m.submit(tx, notice.Compose(events.Ref{UserID: userID}, r.Template, text, r.Terms), u))
			if n.SentAt() != 0 {
				return receipt{ID: n.NotificationID, Status: notice.Accepted}, nil
			}
			return receipt{n.NotificationID, n.Status, n.Reason, n.SendAt}, nil
		},
	}
}
