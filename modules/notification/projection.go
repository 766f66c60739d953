package notification

import (
	"strconv"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/campaign"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

// A notification that is done with is in one index only, its user's: the others start with a column that is then NULL.
type notificationRow struct {
	ID            id.ID
	UserID        string
	Status        string
	OrderID       id.ID      `bun:",nullzero"`
	SaleID        string     `bun:",nullzero"`
	OpenStatus    string     `bun:",nullzero"` // the status, unless it is final
	WaitsIn       id.ID      `bun:",nullzero"` // its campaign, while it is scheduled
	SendAt        clock.Time `bun:",nullzero"`
	WebhookAt     clock.Time `bun:",nullzero"`
	WebhookBulkAt clock.Time `bun:",nullzero"`
	EmailAt       clock.Time `bun:",nullzero"`
	EmailBulkAt   clock.Time `bun:",nullzero"`
}

func rowOf(n *notice.Notification) notificationRow {
	row := notificationRow{ID: n.NotificationID, UserID: n.UserID, Status: n.Status, OrderID: n.OrderID, SaleID: n.SaleID}
	switch n.Status {
	case notice.Scheduled:
		row.OpenStatus, row.WaitsIn, row.SendAt = n.Status, n.CampaignID, n.SendAt
	case notice.Accepted, notice.Failed:
		row.OpenStatus = n.Status
	}
	for _, d := range n.Deliveries {
		switch webhook := d.Channel == events.Webhook; {
		case webhook && n.Bulk():
			row.WebhookBulkAt = d.DueAt
		case webhook:
			row.WebhookAt = d.DueAt
		case n.Bulk():
			row.EmailBulkAt = d.DueAt
		default:
			row.EmailAt = d.DueAt
		}
	}
	return row
}

type campaignRow struct {
	ID    id.ID
	DueAt clock.Time `bun:",nullzero"`
}

// upload is a list that no campaign has added yet.
type upload struct {
	ID        id.ID
	Pages     int
	DiscardAt clock.Time `bun:",nullzero"`
}

// keyRow is the row of a table that is read only by its key.
type keyRow struct{ ID string }

var (
	notifications = journal.NewTable[id.ID]("notification_notifications", rowOf,
		database.Index{"user_id", "id"}, database.Index{"open_status", "id"}, database.Index{"waits_in"}, database.Index{"send_at"},
		database.Index{"webhook_at"}, database.Index{"webhook_bulk_at"}, database.Index{"email_at"}, database.Index{"email_bulk_at"})
	campaigns = journal.NewTable[id.ID]("notification_campaigns",
		func(c *campaign.Campaign) campaignRow { return campaignRow{c.CampaignID, c.Deadline()} }, database.Index{"due_at"})
	uploads = journal.NewTable[id.ID]("notification_uploads", func(u *upload) upload { return *u }, database.Index{"discard_at"})

	users     = journal.NewTable[string]("notification_users", func(u *notice.User) keyRow { return keyRow{u.ID} })
	templates = journal.NewTable[string]("notification_templates", func(t *events.TemplateSaved) keyRow { return keyRow{t.Name} })
	pages     = journal.NewTable[string]("notification_pages", func(p *events.RecipientsStaged) keyRow { return keyRow{pageKey(p.PageRef)} })
	// claims holds each user's dedupe keys that a waiting or accepted notification has.
	claims = journal.NewTable[string]("notification_claims", func(c *keyRow) keyRow { return *c })
)

func pageKey(p events.PageRef) string { return id.Join(p.ListID.String(), strconv.Itoa(p.Page)) }

type (
	ofNotification interface{ Notification() events.Ref }
	ofCampaign     interface{ Campaign() id.ID }
)

func project(tx *journal.Tx, e *event.Event) {
	switch f := e.Fact.(type) {
	case ofNotification:
		projectNotification(tx, e, f.Notification())
	case ofCampaign:
		campaigns.Upsert(tx, f.Campaign(), func(c *campaign.Campaign) { c.Evolve(e) })
		switch f := f.(type) {
		case events.RecipientsAdded:
			uploads.Delete(tx, f.ListID)
		case events.CampaignAdvanced:
			pages.Delete(tx, pageKey(f.PageRef))
		}
	case events.RecipientsStaged:
		pages.Insert(tx, pageKey(f.PageRef), &f)
		uploads.Upsert(tx, f.ListID, func(u *upload) { *u = upload{f.ListID, f.Page + 1, e.At.Add(abandonedAfter)} })
	case events.RecipientsDiscarded:
		uploads.Delete(tx, f.ListID)
		for n := range f.Pages {
			pages.Delete(tx, pageKey(events.PageRef{ListID: f.ListID, Page: n}))
		}
	case events.SettingsSaved:
		users.Upsert(tx, f.UserID, func(u *notice.User) { u.ID, u.Settings = f.UserID, f.Settings })
	case events.TemplateSaved:
		templates.Upsert(tx, f.Name, func(t *events.TemplateSaved) { *t = f })
	case events.TemplateDeleted:
		templates.Delete(tx, f.Name)
	}
}

func projectNotification(tx *journal.Tx, e *event.Event, ref events.Ref) {
	if notice.Opens(e.Fact) {
		n := &notice.Notification{}
		n.Evolve(e)
		notifications.Insert(tx, ref.NotificationID, n)
	} else {
		notifications.Change(tx, ref.NotificationID, func(n *notice.Notification) { n.Evolve(e) })
	}
	if ref.CampaignID != 0 {
		campaigns.Change(tx, ref.CampaignID, func(c *campaign.Campaign) { c.Evolve(e) })
	}
	switch f := e.Fact.(type) {
	case events.Accepted:
		claim(tx, ref.UserID, f.DedupeKey, true)
		if spent := f.Quota; spent.Used > 0 {
			users.Upsert(tx, ref.UserID, func(u *notice.User) { u.ID, u.Spent, u.SentAt = ref.UserID, spent, e.At })
		}
	case events.Scheduled:
		claim(tx, ref.UserID, f.DedupeKey, true)
	case events.Cancelled:
		claim(tx, ref.UserID, f.DedupeKey, false)
	case events.Suppressed:
		if f.SendAt != 0 {
			claim(tx, ref.UserID, f.DedupeKey, false)
		}
	}
}

func claim(tx *journal.Tx, userID, dedupeKey string, held bool) {
	if dedupeKey == "" {
		return
	}
	if key := id.Join(userID, dedupeKey); held {
		claims.Upsert(tx, key, func(c *keyRow) { c.ID = key })
	} else {
		claims.Delete(tx, key)
	}
}
