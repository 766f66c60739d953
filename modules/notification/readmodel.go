package notification

import (
	"cmp"
	"context"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/readmodel"
)

// cachedUsers holds what each user has spent, and their settings. Today's quota is
// worked out from those at each read, so neither midnight nor a new
// --daily-cap outdates an entry.
var cachedUsers = readmodel.Definition[*notice.User]{
	Name: "quota",
	Touches: func(e *event.Event, touch func(string)) {
		switch f := e.Fact.(type) {
		case events.SettingsSaved:
			touch(f.UserID)
		case events.Accepted:
			if f.Quota.Used > 0 {
				touch(f.UserID)
			}
		}
	},
	Fill: func(ctx context.Context, db bun.IDB, userID string, _ clock.Time) (*notice.User, clock.Time, error) {
		u, err := users.Find(ctx, db, userID)
		return cmp.Or(u, stranger), 0, err
	},
}
