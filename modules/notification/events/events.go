// Package events holds what notification writes to its log.
package events

import (
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// Catalog names the events.
var Catalog = event.NewCatalog("notification",
	event.TypeOf[Accepted]("notification.accepted", 1),
	event.TypeOf[Suppressed]("notification.suppressed", 1),
	event.TypeOf[Scheduled]("notification.scheduled", 1),
	event.TypeOf[Rescheduled]("notification.rescheduled", 1),
	event.TypeOf[Cancelled]("notification.cancelled", 1),
	event.TypeOf[Retried]("notification.retried", 1),
	event.TypeOf[AttemptBegan]("delivery.began", 1),
	event.TypeOf[AttemptEnded]("delivery.ended", 1),
	event.TypeOf[Postponed]("delivery.postponed", 1),
	event.TypeOf[SettingsSaved]("user.saved", 1),
	event.TypeOf[TemplateSaved]("template.saved", 1),
	event.TypeOf[TemplateDeleted]("template.deleted", 1),
	event.TypeOf[RecipientsStaged]("recipients.staged", 1),
	event.TypeOf[RecipientsDiscarded]("recipients.discarded", 1),
	event.TypeOf[CampaignCreated]("campaign.created", 1),
	event.TypeOf[RecipientsAdded]("campaign.recipients_added", 1),
	event.TypeOf[CampaignStarted]("campaign.started", 1),
	event.TypeOf[CampaignAdvanced]("campaign.advanced", 1),
	event.TypeOf[CampaignCancelled]("campaign.cancelled", 1),
)

// The channels. The inbox delivers InApp, which counts as delivered once accepted.
const (
	InApp   = "in_app"
	Webhook = "webhook"
	Email   = "email"
)

// The categories. Only marketing is capped, muted and kept out of quiet hours.
const (
	Marketing     = "marketing"
	Transactional = "transactional"
)

// Why a notification was suppressed or waits.
const (
	DailyCap    = "daily_cap"
	Duplicate   = "duplicate"
	Muted       = "muted"
	Expired     = "expired"
	Unreachable = "unreachable"
	Quiet       = "quiet_hours"
)

// Ref says which notification an event is about.
type Ref struct {
	NotificationID id.ID  `json:"notification_id"`
	UserID         string `json:"user_id"`
	CampaignID     id.ID  `json:"campaign_id,omitzero"`
}

// Stream implements event.Fact.
func (r Ref) Stream() string { return r.NotificationID.String() }

// Notification returns the Ref of any event that embeds one.
func (r Ref) Notification() Ref { return r }

// Message is a notification, written out for its reader.
type Message struct {
	Ref
	Category  string     `json:"category" enum:"marketing,transactional"`
	Title     string     `json:"title"`
	Body      string     `json:"body"`
	Link      string     `json:"link,omitempty"`
	Channels  []string   `json:"channels" doc:"Until it is accepted, those asked for; none means all."`
	ExpiresAt clock.Time `json:"expires_at,omitzero"`
	OrderID   id.ID      `json:"order_id,omitzero"`
	SaleID    string     `json:"sale_id,omitempty"`
	Template  string     `json:"template,omitempty"`
	DedupeKey string     `json:"dedupe_key,omitempty"`
	Defer     bool       `json:"defer,omitzero" doc:"At the cap it waits for the next day."`
	SendAt    clock.Time `json:"send_at,omitzero" doc:"Absent if it never waited."`
	Quota     Spent      `json:"quota,omitzero" doc:"Only on accepted marketing."`
}

// Spent is how much of a day's allowance has gone.
type Spent struct {
	Used     int        `json:"used"`
	ResetsAt clock.Time `json:"resets_at"`
}

// Accepted says that a notification goes out now, on each of its channels. It
// happens at most once for each.
type Accepted Message

// Suppressed says that a notification will never go out.
type Suppressed struct {
	Message
	Reason string `json:"reason" enum:"daily_cap,duplicate,muted,expired,unreachable"`
}

// Scheduled says that a new notification waits until SendAt.
type Scheduled struct {
	Message
	Reason string `json:"reason,omitempty" enum:"daily_cap,quiet_hours" doc:"Absent if the sender chose the time."`
}

// Rescheduled says that a waiting notification has another time.
type Rescheduled struct {
	Ref
	SendAt clock.Time `json:"send_at"`
	Reason string     `json:"reason,omitempty" enum:"daily_cap,quiet_hours" doc:"Absent if the sender chose the time."`
}

// Cancelled says that a waiting notification was called off.
type Cancelled struct {
	Ref
	DedupeKey string `json:"dedupe_key,omitempty" doc:"Free again."`
}

// Retried says that a notification's failed deliveries start over.
type Retried struct {
	Ref
	Was string `json:"was" enum:"accepted,failed" doc:"Its status until now."`
}

// AttemptBegan is committed before anything leaves on an outside channel.
type AttemptBegan struct {
	Ref
	Channel  string     `json:"channel"`
	Attempt  int        `json:"attempt" doc:"Counts from 1 on each channel."`
	Deadline clock.Time `json:"deadline" doc:"With no result by then, it counts as failed."`
}

// AttemptEnded says how an attempt went.
type AttemptEnded struct {
	Ref
	Channel string     `json:"channel"`
	Attempt int        `json:"attempt,omitzero" doc:"Absent if the delivery was given up between attempts."`
	Error   string     `json:"error,omitempty" doc:"Absent if it was delivered."`
	RetryAt clock.Time `json:"retry_at,omitzero" doc:"Absent if no attempt follows."`
	Status  string     `json:"status" enum:"accepted,delivered,failed" doc:"The notification's, from now on."`
}

// Postponed says that an attempt waits for the user's quiet hours to end.
type Postponed struct {
	Ref
	Channel string     `json:"channel"`
	Until   clock.Time `json:"until"`
}
