package notification

import (
	"cmp"
	"context"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/mail"
	"github.com/shopbell/shopbell/platform/problem"
)

// UserPath is embedded in the input of each route of one user.
type UserPath struct {
	UserID string `path:"user"`
}

func (m *module) getQuota(ctx context.Context, in *UserPath) (notice.Quota, error) {
	u, err := m.users.Get(ctx, in.UserID)
	if err != nil {
		return notice.Quota{}, err
	}
	return m.rules.Quota(u, m.journal.Clock()), nil
}

// Replies hold only what the user has set, so that one can be changed and sent back.
func (m *module) getSettings(ctx context.Context, in *UserPath) (events.Settings, error) {
	u, err := m.users.Get(ctx, in.UserID)
	if err != nil {
		return events.Settings{}, err
	}
	return u.Settings, nil
}

// settingsChange knows which settings a request names, so that saving a time zone never unmutes a user.
type settingsChange struct {
	events.Settings
	named map[string]jsontext.Value
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *settingsChange) UnmarshalJSON(data []byte) error {
	return cmp.Or(json.Unmarshal(data, &c.Settings), json.Unmarshal(data, &c.named))
}

func (c *settingsChange) over(s events.Settings) events.Settings {
	for name := range c.named {
		switch name {
		case "time_zone":
			s.TimeZone = c.TimeZone
		case "daily_cap":
			s.DailyCap = c.DailyCap
		case "email":
			s.Email = c.Email
		case "locale":
			s.Locale = c.Locale
		case "quiet_hours":
			s.QuietHours = c.QuietHours
		case "muted":
			s.Muted = c.Muted
		}
	}
	return s
}

func (m *module) putSettings(ctx context.Context, in *struct {
	UserPath
	Body settingsChange
},
) (events.Settings, error) {
	if err := tidySettings(&in.Body.Settings); err != nil {
		return events.Settings{}, err
	}
	return journal.Do(ctx, m.journal, journal.Command[events.Settings]{Decide: func(tx *journal.Tx) (events.Settings, error) {
		settings := in.Body.over(userOf(tx, in.UserID).Settings)
		tx.Emit(events.SettingsSaved{UserID: in.UserID, Settings: settings})
		return settings, nil
	}})
}

func tidySettings(s *events.Settings) (err error) {
	if s.TimeZone != "" {
		if _, err := clock.Zone(s.TimeZone); err != nil {
			return problem.Invalid("body.time_zone", "%v", err)
		}
	}
	if s.Locale != "" {
		if s.Locale, err = template.Locale(s.Locale); err != nil {
			return problem.Invalid("body.locale", "%v", err)
		}
	}
	if q := s.QuietHours; q.Start != "" && q.Start == q.End {
		return problem.Invalid("body.quiet_hours", "start and end are the same; to stop all marketing, set muted")
	}
	if s.Email != "" {
		return mail.CheckAddress("body.email", s.Email)
	}
	return nil
}
