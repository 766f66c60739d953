// Package notification decides what is sent to whom, and sends it.
package notification

import (
	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/readmodel"
	"github.com/shopbell/shopbell/platform/timer"
	"github.com/shopbell/shopbell/platform/web"
)

type module struct {
	journal   *journal.Journal
	rules     notice.Rules
	users     *readmodel.Model[*notice.User]
	uploading chan struct{} // held by the one file whose users are being compared in memory
}

// New declares the module.
func New(cfg Config) host.Module {
	return host.Module{
		Schema: journal.Schema{
			Version: 1, Events: events.Catalog, Project: project,
			Tables: []journal.Projection{notifications, users, claims, templates, campaigns, pages, uploads},
		},
		Mount: func(h *host.Host) error { return mount(h, cfg) },
	}
}

func mount(h *host.Host, cfg Config) error {
	rules, channels, err := cfg.load(h.Zone)
	if err != nil {
		return err
	}
	m := &module{journal: h.Journal, rules: rules, users: host.ReadModel(h, cachedUsers), uploading: make(chan struct{}, 1)}

	r, storefront := h.Routes, web.Allow(access.Storefront)
	refusesText := web.Doc("409 `template_disabled`.")
	web.Handle(r, "POST /notifications", "Send a notification", m.send, storefront, web.Created, refusesText)
	web.Handle(r, "POST /notifications/batch", "Send many notifications", m.sendBatch, storefront, web.TakesBatch, web.MaxBody(16<<20))
	web.Handle(r, "GET /notifications", "List notifications", m.list)
	web.Handle(r, "GET /notifications/{id}", "Get a notification", m.get, storefront)
	web.Handle(r, "PATCH /notifications/{id}", "Reschedule a notification", m.reschedule, storefront, web.Doc("409 `not_scheduled`."))
	web.Handle(r, "DELETE /notifications/{id}", "Cancel a notification", m.cancel, storefront, web.Doc("409 `not_scheduled`."))
	web.Handle(r, "POST /notifications/{id}/retry", "Retry failed deliveries", m.retry, storefront,
		web.Doc("409 `nothing_failed`, `expired`, `too_many_attempts`."))

	web.Handle(r, "GET /users/{user}", "Get user settings", m.getSettings, storefront)
	web.Handle(r, "PUT /users/{user}", "Set user settings", m.putSettings, storefront,
		web.Doc("A setting that is left out stays as it is; null clears one."))
	web.Handle(r, "GET /users/{user}/quota", "Get user quota", m.getQuota, storefront)
	web.Handle(r, "GET /users/{user}/notifications", "List user history", m.history, storefront)

	web.Handle(r, "GET /templates", "List templates", m.listTemplates)
	web.Handle(r, "GET /templates/{name}", "Get a template", m.getTemplate)
	web.Handle(r, "PUT /templates/{name}", "Save a template", m.putTemplate)
	web.Handle(r, "DELETE /templates/{name}", "Delete a template", m.deleteTemplate, web.Doc("A built-in one goes back to how it came."))

	web.Handle(r, "POST /campaigns", "Create a campaign", m.createCampaign, web.Created, web.MaxBody(64<<20), refusesText)
	web.Handle(r, "GET /campaigns", "List campaigns", m.listCampaigns)
	web.Handle(r, "GET /campaigns/{id}", "Get a campaign", m.getCampaign)
	web.Handle(r, "DELETE /campaigns/{id}", "Cancel a campaign", m.cancelCampaign)
	web.Handle(r, "POST /campaigns/{id}/recipients", "Add recipients", m.addRecipients, web.TakesCSV,
		web.Doc("The body is CSV with a user_id column; other columns are template data. 409 `not_draft`, `too_many_files`, `upload_overtaken`."))
	web.Handle(r, "POST /campaigns/{id}/start", "Start a campaign", m.startCampaign, web.Doc("409 `no_recipients`, `campaign_cancelled`."))

	h.React(ordering.Catalog, bus.FromNow,
		bus.On(m.tellPlaced), bus.On(m.tellPaid), bus.On(m.tellClosed), bus.On(m.tellShipped), bus.On(m.tellRefunded))
	h.React(seckill.Catalog, bus.FromNow, bus.On(m.remind))

	host.Timer(h, timer.Deadlines[id.ID, notice.Notification]{
		Table: notifications, Column: "send_at", Want: wantReader, Fire: m.release, Room: func() int { return pageSize },
	})
	host.Timer(h, timer.Deadlines[id.ID, upload]{Table: uploads, Column: "discard_at", Fire: discard, Room: func() int { return 1 }})
	m.runCampaigns(h)
	for _, c := range channels {
		m.runChannel(h, c)
	}
	return nil
}
