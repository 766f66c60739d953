// Package campaign follows one message on its way to many users.
package campaign

import (
	"slices"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
)

// The limits of one campaign.
const (
	MaxRecipients = 1_000_000
	maxLists      = 100
)

// ErrNotDraft refuses recipients who come too late.
var ErrNotDraft = problem.Conflict("not_draft", "Recipients can be added only to a draft.")

// Campaign is a message, its users, and how far it has got.
type Campaign struct {
	events.CampaignCreated
	CreatedAt clock.Time    `json:"created_at"`
	DueAt     clock.Time    `json:"due_at,omitzero"` // zero while it is a draft
	Cancelled bool          `json:"cancelled,omitzero"`
	Lists     []events.List `json:"lists"`     // those that are not done yet
	NextPage  int           `json:"next_page"` // of the first of them
	Counts    Counts        `json:"counts"`
	Story     id.ID         `json:"story"`
}

// Counts says what became of a campaign's users.
type Counts struct {
	Recipients int            `json:"recipients" doc:"The sum of pending, scheduled, accepted, suppressed and cancelled."`
	Pending    int            `json:"pending" doc:"Not reached yet."`
	Scheduled  int            `json:"scheduled" doc:"Waiting for quiet hours to end, or for the next day's allowance."`
	Accepted   int            `json:"accepted"`
	Suppressed int            `json:"suppressed"`
	Cancelled  int            `json:"cancelled"`
	Delivered  int            `json:"delivered" doc:"Of the accepted."`
	Failed     int            `json:"failed" doc:"Of the accepted."`
	Reasons    map[string]int `json:"reasons" doc:"The suppressed, by reason."`
}

// Status is draft, scheduled, sending, completed or cancelled.
func (c *Campaign) Status(now clock.Time) string {
	switch {
	case c.Cancelled:
		return "cancelled"
	case c.DueAt == 0:
		return "draft"
	case c.Counts.Pending == 0:
		return "completed"
	case now < c.SendAt:
		return "scheduled"
	}
	return "sending"
}

// Deadline is when there is next a page to send, or waiting notifications to call off.
func (c *Campaign) Deadline() clock.Time {
	if c.Counts.Pending > 0 || c.Cancelled && c.Counts.Scheduled > 0 {
		return c.DueAt
	}
	return 0
}

// Next names the page to send.
func (c *Campaign) Next() events.PageRef {
	return events.PageRef{ListID: c.Lists[0].ListID, Page: c.NextPage}
}

// Fits says why a recipient's data would not do in one of the campaign's locales.
func Fits(c *events.CampaignCreated, r events.Recipient) error {
	values := template.Data(r.UserID, r.Data, c.Data)
	for _, text := range c.Locales {
		if _, err := template.Render(text, values); err != nil {
			return err
		}
	}
	return nil
}

// Open refuses more recipients unless the campaign is a draft with room for another list.
func (c *Campaign) Open() error {
	switch {
	case c.Cancelled || c.DueAt != 0:
		return ErrNotDraft
	case len(c.Lists) >= maxLists:
		return problem.Conflict("too_many_files", "A campaign takes up to %d files.", maxLists)
	}
	return nil
}

// Add joins a list that was compared with the campaign when that had known recipients.
func (c *Campaign) Add(list events.List, known int) ([]event.Fact, error) {
	if err := c.Open(); err != nil || list.Added == 0 {
		return nil, err
	} else if c.Counts.Recipients != known {
		return nil, problem.Conflict("upload_overtaken", "Another file was added meanwhile, and this one was not; send it again.")
	}
	return []event.Fact{events.RecipientsAdded{CampaignRef: c.CampaignRef, List: list}}, nil
}

// Start sends a draft. Repeating it changes nothing.
func (c *Campaign) Start() ([]event.Fact, error) {
	switch {
	case c.Cancelled:
		return nil, problem.Conflict("campaign_cancelled", "This campaign was cancelled.")
	case c.DueAt != 0:
		return nil, nil
	case c.Counts.Recipients == 0:
		return nil, problem.Conflict("no_recipients", "This campaign has no recipients yet.")
	}
	return []event.Fact{events.CampaignStarted{CampaignRef: c.CampaignRef}}, nil
}

// Cancel stops whatever has not gone out.
func (c *Campaign) Cancel() ([]event.Fact, error) {
	n := c.Counts
	if c.Cancelled || c.DueAt != 0 && n.Pending+n.Scheduled == 0 && n.Accepted == n.Delivered+n.Failed {
		return nil, nil
	}
	facts := []event.Fact{events.CampaignCancelled{CampaignRef: c.CampaignRef}}
	for _, list := range c.Lists {
		facts = append(facts, events.RecipientsDiscarded{ListID: list.ListID, Pages: list.Pages})
	}
	return facts, nil
}

// Evolve applies an event of the campaign, or of one of its notifications.
func (c *Campaign) Evolve(e *event.Event) {
	switch f := e.Fact.(type) {
	case events.CampaignCreated:
		c.CampaignCreated, c.CreatedAt, c.Story, c.Counts.Reasons = f, e.At, e.Correlation, map[string]int{}
	case events.RecipientsAdded:
		c.Lists = append(c.Lists, f.List)
		c.Counts.Recipients += f.Added
		c.Counts.Pending += f.Added
	case events.CampaignStarted:
		c.DueAt = max(c.SendAt, e.At)
	case events.CampaignAdvanced:
		c.DueAt, c.NextPage = e.At, f.Page+1 // to the back of the line, so that campaigns take turns
		c.Counts.Pending -= f.Recipients
		if c.NextPage == c.Lists[0].Pages {
			c.Lists, c.NextPage = c.Lists[1:], 0
		}
	case events.CampaignCancelled:
		c.Cancelled, c.DueAt, c.Lists = true, e.At, nil
		c.Counts.Cancelled, c.Counts.Pending = c.Counts.Cancelled+c.Counts.Pending, 0
	default:
		c.Counts.count(e.Fact)
	}
}

func (n *Counts) count(fact event.Fact) {
	switch f := fact.(type) {
	case events.Scheduled:
		n.Scheduled++
	case events.Cancelled:
		n.Scheduled--
		n.Cancelled++
	case events.Suppressed:
		n.Scheduled -= oneIf(f.SendAt != 0)
		n.Suppressed++
		n.Reasons[f.Reason]++
	case events.Accepted:
		n.Scheduled -= oneIf(f.SendAt != 0)
		n.Accepted++
		n.Delivered += oneIf(slices.Equal(f.Channels, []string{events.InApp}))
	case events.AttemptEnded:
		n.Delivered += oneIf(f.Status == notice.Delivered)
		n.Failed += oneIf(f.Status == notice.Failed)
	case events.Retried:
		n.Failed -= oneIf(f.Was == notice.Failed)
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
