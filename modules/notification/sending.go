package notification

import (
	"cmp"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

// stranger stands for every user who has no row.
var stranger = &notice.User{}

func userOf(tx *journal.Tx, userID string) *notice.User {
	return cmp.Or(users.Get(tx, userID), stranger)
}

// wantUser names the rows that submit reads.
func wantUser(tx *journal.Tx, userID, dedupeKey string) {
	users.Want(tx, userID)
	if dedupeKey != "" {
		claims.Want(tx, id.Join(userID, dedupeKey))
	}
}

// submit decides a new notification, whoever asked for it, and returns its id.
func (m *module) submit(tx *journal.Tx, message events.Message, u *notice.User) id.ID {
	message.NotificationID = tx.NewID('n')
	duplicate := message.DedupeKey != "" && claims.Get(tx, id.Join(message.UserID, message.DedupeKey)) != nil
	tx.Emit(m.rules.Send(message, u, duplicate, tx.Now()))
	return message.NotificationID
}

func (m *module) textFor(u *notice.User, locales map[string]events.Text) events.Text {
	return template.Pick(locales, m.rules.LocaleOf(u), m.rules.Locale)
}

// wantReader names the rows that a due notification is judged by.
func wantReader(tx *journal.Tx, n *notice.Notification) {
	users.Want(tx, n.UserID)
	if n.CampaignID != 0 {
		campaigns.Want(tx, n.CampaignID)
	}
}

func calledOff(tx *journal.Tx, n *notice.Notification) bool {
	return n.CampaignID != 0 && campaigns.Get(tx, n.CampaignID).Cancelled
}

// release decides a notification whose wait is over.
func (m *module) release(tx *journal.Tx, n *notice.Notification) error {
	tx.Correlate(n.Story)
	if calledOff(tx, n) {
		return callOff(tx, n)
	}
	tx.Emit(m.rules.Release(n.Message, userOf(tx, n.UserID), tx.Now()))
	return nil
}

func callOff(tx *journal.Tx, n *notice.Notification) error {
	facts, err := n.Cancel()
	tx.Emit(facts...)
	return err
}
