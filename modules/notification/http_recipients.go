package notification

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/campaign"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/sheet"
	"github.com/shopbell/shopbell/platform/web"
)

type added struct {
	Added int `json:"added" doc:"Users who were not in the campaign before."`
}

// addRecipients keeps the file on disk, so that all of it is checked before any is stored.
func (m *module) addRecipients(ctx context.Context, in *IDPath) (added, error) {
	if _, err := m.findCampaign(ctx, *in); err != nil {
		return added{}, err
	}
	file, err := os.CreateTemp("", "shopbell-recipients-")
	if err != nil {
		return added{}, fmt.Errorf("an upload needs a temporary folder: %w", err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	digest := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, digest), web.Upload(ctx, sheet.MaxBytes))
	if err != nil {
		return added{}, err
	}
	key, err := web.KeyFor(ctx, web.Header(ctx, "Idempotency-Key"), digest.Sum(nil))
	if err != nil {
		return added{}, err
	}
	select {
	case m.uploading <- struct{}{}:
		defer func() { <-m.uploading }()
	case <-ctx.Done():
		return added{}, ctx.Err()
	}

	var before campaign.Campaign
	reply, done, err := journal.Prepare[added](ctx, m.journal, key, func(tx *journal.Tx) error {
		c := campaigns.Get(tx, id.Parse(in.ID))
		if c == nil {
			return errCampaignNotFound
		}
		before = *c
		return before.Open()
	})
	if done {
		return reply, err
	}
	list, err := m.stage(ctx, &before, rowsOf(io.NewSectionReader(file, 0, size), web.Header(ctx, "Content-Type"), template.Variables(before.Locales)))
	if err != nil {
		return reply, err
	}
	return journal.Do(ctx, m.journal, journal.Command[added]{Key: key, Decide: func(tx *journal.Tx) (added, error) {
		c := campaigns.Get(tx, before.CampaignID)
		if c == nil || discarded(tx, list) {
			return added{}, errAbandoned
		}
		facts, err := c.Add(list, before.Counts.Recipients)
		tx.Correlate(before.Story)
		tx.Emit(facts...)
		return added{list.Added}, err
	}})
}

// rowsOf keeps only the columns that the text uses: the rest of a customer export has no place in the log.
func rowsOf(file io.ReadSeeker, contentType string, variables []string) source {
	return func(yield func(events.Recipient, refusal) error) error {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		reader, err := sheet.NewReader(file, contentType, "user_id")
		if err != nil {
			return err
		}
		for row, err := range reader.Rows() {
			if err != nil {
				return err
			}
			r, err := recipientOf(row, variables)
			if err != nil {
				return err
			}
			if err := yield(r, func(cause error) error { return row.Invalid("data", "%v", cause) }); err != nil {
				return err
			}
		}
		return nil
	}
}

func recipientOf(row sheet.Row, variables []string) (r events.Recipient, err error) {
	if r.UserID, err = row.ID("user_id"); err != nil {
		return r, err
	}
	for _, name := range variables {
		if cell := row.Get(name); cell != "" && name != "user_id" {
			if r.Data == nil {
				r.Data = map[string]string{}
			}
			r.Data[name] = cell
		}
	}
	return r, nil
}
