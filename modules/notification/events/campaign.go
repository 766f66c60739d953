package events

import (
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
)

// Recipient is one user of a campaign.
type Recipient struct {
	UserID string            `json:"user_id"`
	Data   map[string]string `json:"data,omitempty"`
}

// PageRef names one page of a list of recipients.
type PageRef struct {
	ListID id.ID `json:"list_id"`
	Page   int   `json:"page" doc:"Counts from 0."`
}

// RecipientsStaged stores one page of a list, which means nothing until a campaign adds it.
type RecipientsStaged struct {
	PageRef
	Recipients []Recipient `json:"recipients"`
}

// Stream implements event.Fact.
func (r RecipientsStaged) Stream() string { return r.ListID.String() }

// RecipientsDiscarded says that what is left of a list will never be sent.
type RecipientsDiscarded struct {
	ListID id.ID `json:"list_id"`
	Pages  int   `json:"pages"`
}

// Stream implements event.Fact.
func (r RecipientsDiscarded) Stream() string { return r.ListID.String() }

// CampaignRef says which campaign an event is about.
type CampaignRef struct {
	CampaignID id.ID `json:"campaign_id"`
}

// Stream implements event.Fact.
func (r CampaignRef) Stream() string { return r.CampaignID.String() }

// Campaign returns the campaign of any event that embeds a CampaignRef.
func (r CampaignRef) Campaign() id.ID { return r.CampaignID }

// Terms say how and when a notification may go out.
type Terms struct {
	Category  string     `json:"category,omitempty" enum:"marketing,transactional" doc:"By default marketing."`
	Channels  []string   `json:"channels,omitempty" enum:"in_app,webhook,email" minItems:"1" uniqueItems:"true" doc:"By default every one that is set up and can reach the user."`
	SendAt    clock.Time `json:"send_at,omitzero" doc:"Never sooner than this."`
	ExpiresAt clock.Time `json:"expires_at,omitzero" doc:"Nothing goes out from this time on."`
	DedupeKey string     `json:"dedupe_key,omitempty" maxLength:"128" doc:"A user gets one notification with this key."`
	OnCap     string     `json:"on_cap,omitempty" enum:"drop,defer" doc:"At the daily cap: drop it (the default), or wait for the next day."`
}

// CampaignCreated says that a campaign exists, as a draft.
type CampaignCreated struct {
	CampaignRef
	Terms
	Template string            `json:"template,omitempty"`
	Locales  map[string]Text   `json:"locales" doc:"Its texts, which later changes to the template leave alone."`
	Data     map[string]string `json:"data,omitempty"`
}

// List is a staged list of users, none of whom its campaign had before.
type List struct {
	ListID id.ID `json:"list_id"`
	Pages  int   `json:"pages"`
	Added  int   `json:"added"`
}

// RecipientsAdded says that a whole list joined a campaign.
type RecipientsAdded struct {
	CampaignRef
	List
}

// CampaignStarted says that a campaign goes out, from its send_at.
type CampaignStarted struct{ CampaignRef }

// CampaignAdvanced says that each user of a page has a notification.
type CampaignAdvanced struct {
	CampaignRef
	PageRef
	Recipients int `json:"recipients"`
}

// CampaignCancelled says that no more of a campaign goes out.
type CampaignCancelled struct{ CampaignRef }
