package toy

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/readmodel"
	"github.com/shopbell/shopbell/platform/web"
)

// Path is where notes are written and listed, and with a name added, read.
const Path = "/v1/notes/notes"

type keyedDraft struct {
	Draft
	web.Keyed
}

type notePath struct {
	Name string `path:"name"`
}

func routes(h *host.Host, cached *readmodel.Model[*Note]) {
	web.Handle(h.Routes, "POST /notes", "Write a note", func(ctx context.Context, in *struct{ Body Draft }) (Note, error) {
		return journal.Do(ctx, h.Journal, Write(in.Body))
	}, web.Created)

	web.Handle(h.Routes, "POST /notes/batch", "Write notes", func(ctx context.Context, in *struct{ Body web.Requests[keyedDraft] }) (web.Results[Note], error) {
		return web.Batch(ctx, h.Journal, in.Body, func(_ string, d *keyedDraft) journal.Command[Note] { return Write(d.Draft) })
	}, web.TakesBatch)

	web.Handle(h.Routes, "GET /notes", "List notes", func(ctx context.Context, in *web.Paging) (web.Page[*Note], error) {
		notes, err := Table.List(ctx, h.Journal.DB, func(q *bun.SelectQuery) *bun.SelectQuery { return in.Newest(q, "id") })
		return web.PageOf(*in, notes, func(n *Note) id.ID { return n.ID }, func(n *Note) *Note { return n }), err
	})

	web.Handle(h.Routes, "GET /notes/{name}", "Get a note", func(ctx context.Context, in *notePath) (*Note, error) {
		note, err := cached.Get(ctx, in.Name)
		if note == nil && err == nil {
			err = problem.NotFound("note_not_found", "There is no such note.")
		}
		return note, err
	})
}
