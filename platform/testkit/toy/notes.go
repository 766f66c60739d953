// Package toy holds two small modules on which the platform is tested: notes,
// which has routes, a read model and a timer, and copies, which reacts to it.
package toy

import (
	"context"
	"io"
	"sync/atomic"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/readmodel"
	"github.com/shopbell/shopbell/platform/timer"
	"github.com/shopbell/shopbell/platform/web"
)

// NoteEvents is the catalog of notes.
var NoteEvents = event.NewCatalog("notes", event.TypeOf[Written]("note.written", 1), event.TypeOf[Rung]("note.rung", 1))

// Written makes or replaces a note.
type Written struct {
	ID      id.ID      `json:"id"`
	Name    string     `json:"name"`
	Text    string     `json:"text"`
	RingsAt clock.Time `json:"rings_at,omitzero"`
	FadesAt clock.Time `json:"fades_at,omitzero"`
}

// Rung says that a note's alarm went off.
type Rung struct {
	Name string `json:"name"`
}

// Stream implements event.Fact.
func (w Written) Stream() string { return w.Name }

// Stream implements event.Fact.
func (r Rung) Stream() string { return r.Name }

// Note is the last write to a name. Once it has faded, reads give no text.
type Note struct {
	Written
	Writes int `json:"writes"`
}

type noteRow struct {
	Name    string
	ID      id.ID
	RingsAt clock.Time `bun:",nullzero"`
}

// Table holds the notes.
var Table = journal.NewTable[string]("notes_notes", func(n *Note) noteRow { return noteRow{n.Name, n.ID, n.RingsAt} },
	database.Index{"id"}, database.Index{"rings_at"})

func project(tx *journal.Tx, e *event.Event) {
	switch f := e.Fact.(type) {
	case Written:
		Table.Upsert(tx, f.Name, func(n *Note) { n.Written, n.Writes = f, n.Writes+1 })
	case Rung:
		Table.Change(tx, f.Name, func(n *Note) { n.RingsAt = 0 })
	}
}

// Draft is the body of a write.
type Draft struct {
	Name    web.Name   `json:"name"`
	Text    string     `json:"text,omitempty" maxLength:"1000"`
	Fresh   bool       `json:"fresh,omitempty" doc:"Refuses with note_exists if the name is taken."`
	RingsAt clock.Time `json:"rings_at,omitempty"`
	FadesAt clock.Time `json:"fades_at,omitempty"`
}

// Write is the command behind POST /notes.
func Write(d Draft) journal.Command[Note] {
	name := string(d.Name)
	return journal.Command[Note]{
		Want: func(tx *journal.Tx) { Table.Want(tx, name) },
		Decide: func(tx *journal.Tx) (Note, error) {
			if old := Table.Get(tx, name); old != nil && d.Fresh {
				return Note{}, problem.Conflict("note_exists", "The name is taken.").With("taken_by", old.ID.String())
			}
			tx.Emit(Written{tx.NewID('n'), name, d.Text, d.RingsAt, d.FadesAt})
			return *Table.Get(tx, name), nil
		},
	}
}

// Notes is the module at /v1/notes. Its hooks are optional, and are set before it starts.
type Notes struct {
	// Ring takes the place of the timer's decision.
	Ring func(*journal.Tx, *Note) error
	// Filled runs when a fill of the read model has read its row.
	Filled func()
	// Unreadable names the notes whose fill loses its connection.
	Unreadable map[string]bool
	// Mount adds to what the module does.
	Mount func(*host.Host)
	// Fills counts the read model's fills, on all replicas.
	Fills atomic.Int64
}

// Module declares the module.
func (n *Notes) Module() host.Module {
	return host.Module{
		Schema: journal.Schema{Version: 1, Events: NoteEvents, Tables: []journal.Projection{Table}, Project: project},
		Mount: func(h *host.Host) error {
			routes(h, host.ReadModel(h, readmodel.Definition[*Note]{
				Name:    "note",
				Touches: func(e *event.Event, touch func(string)) { touch(e.Stream) },
				Fill:    n.fill,
			}))
			host.Timer(h, timer.Deadlines[string, Note]{Table: Table, Column: "rings_at", Fire: n.ring})
			if n.Mount != nil {
				n.Mount(h)
			}
			return nil
		},
	}
}

func (n *Notes) ring(tx *journal.Tx, note *Note) error {
	if n.Ring != nil {
		return n.Ring(tx, note)
	}
	tx.Emit(Rung{note.Name})
	return nil
}

func (n *Notes) fill(ctx context.Context, db bun.IDB, name string, now clock.Time) (*Note, clock.Time, error) {
	note, err := Table.Find(ctx, db, name)
	if n.Fills.Add(1); n.Filled != nil {
		n.Filled()
	}
	if n.Unreadable[name] {
		return nil, 0, io.ErrUnexpectedEOF
	}
	if note == nil || note.FadesAt == 0 {
		return note, 0, err
	} else if now < note.FadesAt {
		return note, note.FadesAt, nil
	}
	note.Text = ""
	return note, 0, nil
}
