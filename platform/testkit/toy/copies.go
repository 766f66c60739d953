package toy

import (
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
)

// CopyEvents is the catalog of copies.
var CopyEvents = event.NewCatalog("copies", event.TypeOf[Written]("note.copied", 1))

// Copy is the reaction that writes an event to the log of copies, as it is.
func Copy(w Written) journal.Effect {
	return journal.Effect{Decide: func(tx *journal.Tx) error {
		tx.Emit(w)
		return nil
	}}
}

// Copies is a module that reacts to each write of a note.
func Copies(start bus.Start, react func(Written) journal.Effect) host.Module {
	return host.Module{
		Schema: journal.Schema{Events: CopyEvents, Project: func(*journal.Tx, *event.Event) {}},
		Mount: func(h *host.Host) error {
			h.React(NoteEvents, start, bus.On(react))
			return nil
		},
	}
}
