package notification

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/campaign"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
)

// A page of recipients is stored in one command and sent in one, so its size
// bounds how long a campaign keeps anything else from the writer.
const (
	pageSize  = 500
	pageBytes = 256 << 10
	// Recipients are sorted this many bytes at a time.
	runBytes = 32 << 20
)

// A list that gets no page and joins no campaign for this long was left by a request that failed.
const abandonedAfter = clock.Hour

var errAbandoned = problem.Conflict("upload_overtaken", "The recipients took too long to store, and were not added; send them again.")

// source yields a request's recipients, from the first each time that it is called.
type source func(yield func(events.Recipient, refusal) error) error

// refusal says where in the request a recipient's data is wrong.
type refusal func(cause error) error

// roll holds a digest of each user, which is true while they have yet to be staged.
type roll map[[16]byte]bool

func digestOf(r events.Recipient) [16]byte {
	sum := sha256.Sum256([]byte(r.UserID))
	return [16]byte(sum[:16])
}

// stage checks every recipient, and only then stores those who are new to the campaign.
func (m *module) stage(ctx context.Context, c *campaign.Campaign, recipients source) (list events.List, err error) {
	known, err := m.rollOf(ctx, c)
	if err != nil {
		return list, err
	}
	err = recipients(func(r events.Recipient, refuse refusal) error {
		if err := campaign.Fits(&c.CampaignCreated, r); err != nil {
			return refuse(err)
		}
		digest := digestOf(r)
		if _, seen := known[digest]; !seen {
			known[digest] = true
		}
		if len(known) > campaign.MaxRecipients {
			return problem.Invalid("body", "a campaign takes up to %d users; make another for the rest", campaign.MaxRecipients)
		}
		return nil
	})
	if err != nil {
		return list, err
	}

	var run []events.Recipient
	size := 0
	err = recipients(func(r events.Recipient, _ refusal) (err error) {
		if digest := digestOf(r); known[digest] {
			known[digest], run, size = false, append(run, r), size+weightOf(r)
		}
		if size > runBytes {
			list, err = m.storeSorted(ctx, list, run)
			run, size = nil, 0
		}
		return err
	})
	if err != nil {
		return list, err
	}
	return m.storeSorted(ctx, list, run)
}

// weightOf is about how much memory a recipient takes.
func weightOf(r events.Recipient) int {
	size := len(r.UserID) + 48
	for name, cell := range r.Data {
		size += len(name) + len(cell) + 96
	}
	return size
}

// storeSorted puts neighbours on one page. Sending it then changes a few pages of each index by user, not one for each.
func (m *module) storeSorted(ctx context.Context, list events.List, run []events.Recipient) (_ events.List, err error) {
	slices.SortFunc(run, func(a, b events.Recipient) int { return strings.Compare(a.UserID, b.UserID) })
	for len(run) > 0 && err == nil {
		n := 0
		for size := 0; n < min(len(run), pageSize) && size < pageBytes; n++ {
			size += weightOf(run[n])
		}
		list, err = m.store(ctx, list, run[:n:n])
		run = run[n:]
	}
	return list, err
}

func (m *module) rollOf(ctx context.Context, c *campaign.Campaign) (roll, error) {
	known := roll{}
	for _, list := range c.Lists {
		for n := range list.Pages {
			page, err := pages.Find(ctx, m.journal.DB, pageKey(events.PageRef{ListID: list.ListID, Page: n}))
			if err != nil {
				return nil, err
			} else if page == nil {
				return nil, campaign.ErrNotDraft // it has been sent or cancelled meanwhile
			}
			for _, r := range page.Recipients {
				known[digestOf(r)] = false
			}
		}
	}
	return known, nil
}

// store appends a page to a list, whose first page gives it its id.
func (m *module) store(ctx context.Context, list events.List, page []events.Recipient) (events.List, error) {
	if err := ctx.Err(); err != nil {
		return list, err
	}
	var listID id.ID
	err := m.journal.Apply(journal.Effect{Decide: func(tx *journal.Tx) error {
		if discarded(tx, list) {
			return errAbandoned
		}
		if listID = list.ListID; listID == 0 {
			listID = tx.NewID('l')
		}
		tx.Emit(events.RecipientsStaged{PageRef: events.PageRef{ListID: listID, Page: list.Pages}, Recipients: page})
		return nil
	}}, 1)
	return events.List{ListID: listID, Pages: list.Pages + 1, Added: list.Added + len(page)}, err
}

func discard(tx *journal.Tx, u *upload) error {
	tx.Emit(events.RecipientsDiscarded{ListID: u.ID, Pages: u.Pages})
	return nil
}

// discarded reports whether a list that is being staged has lost its pages.
func discarded(tx *journal.Tx, list events.List) bool {
	return list.Pages > 0 && uploads.Get(tx, list.ListID) == nil
}
