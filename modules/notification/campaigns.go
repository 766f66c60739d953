package notification

import (
	"context"
	"time"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/campaign"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/timer"
)

const (
	// A campaign keeps at most this far ahead of the inbox, where an order's message would queue behind it.
	maxBacklog = 2 * pageSize
	// It waits no longer than this at a time, so a consumer that has stopped only slows it.
	maxHoldBack = 500 * time.Millisecond
)

// runCampaigns sends one page of one campaign at a time, so other commands get their turn between pages.
func (m *module) runCampaigns(h *host.Host) {
	host.Timer(h, timer.Deadlines[id.ID, campaign.Campaign]{Table: campaigns, Column: "due_at", Fire: m.advance, Room: func() int {
		holdBack(h)
		return 1
	}})
}

func holdBack(h *host.Host) {
	ctx, cancel := context.WithTimeout(context.Background(), maxHoldBack)
	defer cancel()
	for backlog, err := h.Backlog(ctx); err == nil && backlog > maxBacklog && ctx.Err() == nil; backlog, err = h.Backlog(ctx) {
		time.Sleep(2 * time.Millisecond)
	}
}

func (m *module) advance(tx *journal.Tx, c *campaign.Campaign) error {
	tx.Correlate(c.Story)
	if c.Cancelled {
		return callOffWaiting(tx, c)
	}
	page := pages.Get(tx, pageKey(c.Next()))
	for _, r := range page.Recipients {
		wantUser(tx, r.UserID, c.DedupeKey)
	}
	for _, r := range page.Recipients {
		u := userOf(tx, r.UserID)
		text, _ := template.Render(m.textFor(u, c.Locales), template.Data(r.UserID, r.Data, c.Data)) // checked when it was staged
		m.submit(tx, notice.Compose(events.Ref{UserID: r.UserID, CampaignID: c.CampaignID}, c.Template, text, c.Terms), u)
	}
	tx.Emit(events.CampaignAdvanced{CampaignRef: c.CampaignRef, PageRef: page.PageRef, Recipients: len(page.Recipients)})
	return nil
}

func callOffWaiting(tx *journal.Tx, c *campaign.Campaign) error {
	waiting := notifications.Select(tx, func(q *bun.SelectQuery) *bun.SelectQuery {
		return q.Where("waits_in = ?", int64(c.CampaignID)).Limit(pageSize)
	})
	for _, n := range waiting {
		if err := callOff(tx, n); err != nil {
			return err
		}
	}
	return nil
}
