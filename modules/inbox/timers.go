package inbox

import (
	"github.com/shopbell/shopbell/modules/inbox/internal/message"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/timer"
)

var draftsDue = timer.Deadlines[id.ID, message.Message]{
	Table: messages, Column: "due_at",
	Fire: func(tx *journal.Tx, m *message.Message) error {
		tx.Correlate(m.Story)
		tx.Emit(m.Due())
		return nil
	},
}
