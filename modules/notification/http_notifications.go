package notification

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

var errNotFound = problem.NotFound("notification_not_found", "There is no notification with this id.")

// Summary is what both a reply and a webhook say of a notification.
type Summary struct {
	UserID     string     `json:"user_id"`
	Category   string     `json:"category" enum:"marketing,transactional"`
	Title      string     `json:"title"`
	Body       string     `json:"body"`
	Link       string     `json:"link,omitempty"`
	Template   string     `json:"template,omitempty"`
	OrderID    id.ID      `json:"order_id,omitzero"`
	SaleID     string     `json:"sale_id,omitempty"`
	CampaignID id.ID      `json:"campaign_id,omitzero"`
	ExpiresAt  clock.Time `json:"expires_at,omitzero"`
}

func summaryOf(m *events.Message) Summary {
	return Summary{m.UserID, m.Category, m.Title, m.Body, m.Link, m.Template, m.OrderID, m.SaleID, m.CampaignID, m.ExpiresAt}
}

type view struct {
	ID     id.ID  `json:"id"`
	Status string `json:"status" enum:"scheduled,accepted,suppressed,delivered,failed,cancelled"`
	Reason string `json:"reason,omitempty" doc:"Why it was suppressed, or waits longer than was asked."`
	Summary
	DedupeKey  string         `json:"dedupe_key,omitempty"`
	CreatedAt  clock.Time     `json:"created_at"`
	SendAt     clock.Time     `json:"send_at,omitzero"`
	SentAt     clock.Time     `json:"sent_at,omitzero" doc:"When it was accepted."`
	Deliveries []deliveryView `json:"deliveries"`
}

type deliveryView struct {
	Channel       string           `json:"channel" enum:"in_app,webhook,email"`
	State         string           `json:"state" enum:"pending,delivered,failed"`
	Error         string           `json:"error,omitempty" doc:"The latest."`
	NextAttemptAt clock.Time       `json:"next_attempt_at,omitzero"`
	Attempts      []notice.Attempt `json:"attempts"`
}

func viewOf(n *notice.Notification) view {
	v := view{n.NotificationID, n.Status, n.Reason, summaryOf(&n.Message), n.DedupeKey, n.CreatedAt, n.SendAt, n.SentAt(), nil}
	if v.SentAt != 0 && slices.Contains(n.Channels, events.InApp) {
		v.Deliveries = []deliveryView{{Channel: events.InApp, State: notice.Delivered, Attempts: []notice.Attempt{{At: v.SentAt, EndedAt: v.SentAt}}}}
	}
	for _, d := range n.Deliveries {
		if d.UnderWay() != 0 {
			d.DueAt = 0
		}
		v.Deliveries = append(v.Deliveries, deliveryView{d.Channel, d.State, d.Error, d.DueAt, slices.Clone(d.Attempts)})
	}
	return v
}

// IDPath is embedded in the input of each route of one notification or campaign.
type IDPath struct {
	ID string `path:"id"`
}

// action is the input of a POST that needs no body.
type action struct {
	IDPath
	web.NoBody
}

func (m *module) get(ctx context.Context, in *IDPath) (view, error) {
	n, err := notifications.Find(ctx, m.journal.DB, id.Parse(in.ID))
	if err != nil {
		return view{}, err
	} else if n == nil {
		return view{}, errNotFound
	}
	return viewOf(n), nil
}

func (m *module) list(ctx context.Context, in *struct {
	web.Paging
	Status string `query:"status" enum:"scheduled,accepted,failed" doc:"A user's history takes every status."`
},
) (web.Page[view], error) {
	return m.page(ctx, in.Paging, func(q *bun.SelectQuery) {
		if in.Status != "" {
			database.Within(q, "open_status", in.Status, database.Descending)
		}
	})
}

func (m *module) history(ctx context.Context, in *struct {
	UserPath
	web.Paging
	Status  string `query:"status" enum:"scheduled,accepted,suppressed,delivered,failed,cancelled"`
	OrderID string `query:"order_id"`
	SaleID  string `query:"sale_id"`
},
) (web.Page[view], error) {
	return m.page(ctx, in.Paging, func(q *bun.SelectQuery) {
		database.Within(q, "user_id", in.UserID, database.Descending)
		whereSet(q, "status", in.Status)
		whereSet(q, "sale_id", in.SaleID)
		if in.OrderID != "" {
			q.Where("order_id = ?", int64(id.Parse(in.OrderID)))
		}
	})
}

func whereSet(q *bun.SelectQuery, column, value string) {
	if value != "" {
		q.Where("? = ?", bun.Ident(column), value)
	}
}

func (m *module) page(ctx context.Context, paging web.Paging, filter func(*bun.SelectQuery)) (web.Page[view], error) {
	found, err := notifications.List(ctx, m.journal.DB, func(q *bun.SelectQuery) *bun.SelectQuery {
		filter(q)
		return paging.Newest(q, "id")
	})
	return web.PageOf(paging, found, func(n *notice.Notification) id.ID { return n.NotificationID }, viewOf), err
}

type newTime struct {
	SendAt clock.Time `json:"send_at"`
}

func (m *module) reschedule(ctx context.Context, in *struct {
	IDPath
	Body newTime
},
) (view, error) {
	if in.Body.SendAt == 0 {
		return view{}, problem.Invalid("body.send_at", "expected a time")
	}
	return m.change(ctx, in.IDPath, func(n *notice.Notification, _ clock.Time) ([]event.Fact, error) { return n.Reschedule(in.Body.SendAt) })
}

func (m *module) cancel(ctx context.Context, in *IDPath) (view, error) {
	return m.change(ctx, *in, func(n *notice.Notification, _ clock.Time) ([]event.Fact, error) { return n.Cancel() })
}

func (m *module) retry(ctx context.Context, in *action) (view, error) {
	return m.change(ctx, in.IDPath, (*notice.Notification).Retry)
}

func (m *module) change(ctx context.Context, path IDPath, decide func(*notice.Notification, clock.Time) ([]event.Fact, error)) (view, error) {
	key := id.Parse(path.ID)
	return journal.Do(ctx, m.journal, journal.Command[view]{
		Want: func(tx *journal.Tx) { notifications.Want(tx, key) },
		Decide: func(tx *journal.Tx) (view, error) {
			n := notifications.Get(tx, key)
			if n == nil {
				return view{}, errNotFound
			}
			facts, err := decide(n, tx.Now())
			tx.Correlate(n.Story)
			tx.Emit(facts...)
			return viewOf(n), err
		},
	})
}
