package notification

import (
	"context"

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

func (m *module) putSettings(ctx context.Context, in *struct {
	UserPath
	Body events.Settings
},
) (events.Settings, error) {
	if err := tidySettings(&in.Body); err != nil {
		return in.Body, err
	}
	return journal.Do(ctx, m.journal, journal.Command[events.Settings]{Decide: func(tx *journal.Tx) (events.Settings, error) {
		tx.Emit(events.SettingsSaved{UserID: in.UserID, Settings: in.Body})
		return in.Body, nil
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
