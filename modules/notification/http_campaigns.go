package notification

import (
	"cmp"
	"context"
	"maps"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/campaign"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

var errCampaignNotFound = problem.NotFound("campaign_not_found", "There is no campaign with this id.")

type campaignView struct {
	ID       id.ID  `json:"id"`
	Status   string `json:"status" enum:"draft,scheduled,sending,completed,cancelled" doc:"Completed once no recipient is pending."`
	Title    string `json:"title" doc:"In the shop's locale, not filled in."`
	Template string `json:"template,omitempty"`
	events.Terms
	CreatedAt clock.Time      `json:"created_at"`
	Counts    campaign.Counts `json:"counts"`
}

func (m *module) campaignViewOf(c *campaign.Campaign) campaignView {
	v := campaignView{c.CampaignID, c.Status(m.journal.Clock()), m.textFor(stranger, c.Locales).Title, c.Template, c.Terms, c.CreatedAt, c.Counts}
	v.Counts.Reasons = maps.Clone(c.Counts.Reasons)
	return v
}

type campaignRequest struct {
	UserIDs []web.Name `json:"user_ids,omitempty" maxItems:"1000000" doc:"Needed unless it is a draft. A repeated user gets one message."`
	Draft   bool       `json:"draft,omitzero" doc:"Wait for files of recipients, and then for a start."`
	Content
	events.Terms
}

func (m *module) createCampaign(ctx context.Context, in *struct{ Body campaignRequest }) (campaignView, error) {
	r := &in.Body
	if len(r.UserIDs) == 0 && !r.Draft {
		return campaignView{}, problem.Invalid("body.user_ids", `expected at least one user, or "draft": true`)
	}
	if err := cmp.Or(r.check("body", false), m.rules.CheckTerms("body", r.Terms)); err != nil {
		return campaignView{}, err
	}
	created := events.CampaignCreated{Terms: r.Terms, Template: r.Template, Data: r.data()}
	created.Category = cmp.Or(r.Category, events.Marketing)
	reply, done, err := journal.Prepare[campaignView](ctx, m.journal, journal.KeyOf(ctx), func(tx *journal.Tx) (err error) {
		created.Locales, err = r.locales(tx, "body")
		return err
	})
	if done {
		return reply, err
	}
	list, err := m.stage(ctx, &campaign.Campaign{CampaignCreated: created}, func(yield func(events.Recipient, refusal) error) error {
		for _, userID := range r.UserIDs {
			if err := yield(events.Recipient{UserID: string(userID)}, func(cause error) error { return problem.Invalid("body.data", "%v", cause) }); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return reply, err
	}
	return journal.Do(ctx, m.journal, journal.Command[campaignView]{Decide: func(tx *journal.Tx) (campaignView, error) {
		if discarded(tx, list) {
			return campaignView{}, errAbandoned
		}
		created.CampaignID = tx.NewID('k')
		tx.Emit(created)
		if list.Added > 0 {
			tx.Emit(events.RecipientsAdded{CampaignRef: created.CampaignRef, List: list})
		}
		if !r.Draft {
			tx.Emit(events.CampaignStarted{CampaignRef: created.CampaignRef})
		}
		return m.campaignViewOf(campaigns.Get(tx, created.CampaignID)), nil
	}})
}

func (m *module) findCampaign(ctx context.Context, path IDPath) (*campaign.Campaign, error) {
	c, err := campaigns.Find(ctx, m.journal.DB, id.Parse(path.ID))
	if c == nil && err == nil {
		err = errCampaignNotFound
	}
	return c, err
}

func (m *module) getCampaign(ctx context.Context, in *IDPath) (campaignView, error) {
	c, err := m.findCampaign(ctx, *in)
	if err != nil {
		return campaignView{}, err
	}
	return m.campaignViewOf(c), nil
}

func (m *module) listCampaigns(ctx context.Context, in *struct{ web.Paging }) (web.Page[campaignView], error) {
	found, err := campaigns.List(ctx, m.journal.DB, func(q *bun.SelectQuery) *bun.SelectQuery { return in.Newest(q, "id") })
	return web.PageOf(in.Paging, found, func(c *campaign.Campaign) id.ID { return c.CampaignID }, m.campaignViewOf), err
}

func (m *module) startCampaign(ctx context.Context, in *action) (campaignView, error) {
	return m.changeCampaign(ctx, in.IDPath, (*campaign.Campaign).Start)
}

func (m *module) cancelCampaign(ctx context.Context, in *IDPath) (campaignView, error) {
	return m.changeCampaign(ctx, *in, (*campaign.Campaign).Cancel)
}

func (m *module) changeCampaign(ctx context.Context, path IDPath, decide func(*campaign.Campaign) ([]event.Fact, error)) (campaignView, error) {
	return journal.Do(ctx, m.journal, journal.Command[campaignView]{Decide: func(tx *journal.Tx) (campaignView, error) {
		c := campaigns.Get(tx, id.Parse(path.ID))
		if c == nil {
			return campaignView{}, errCampaignNotFound
		}
		facts, err := decide(c)
		tx.Correlate(c.Story)
		tx.Emit(facts...)
		return m.campaignViewOf(c), err
	}})
}
