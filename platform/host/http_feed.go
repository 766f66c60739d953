package host

import (
	"context"
	"fmt"
	"strings"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

type feedInput struct {
	web.Paging
	After       int64  `query:"after" minimum:"0" doc:"The position of the last event that you have."`
	Stream      string `query:"stream"`
	Correlation string `query:"correlation_id"`
}

// mountFeed serves the module's log, and documents each type of event in it.
func (s *Service) mountFeed(h *Host) {
	var doc strings.Builder
	doc.WriteString("The module's log, oldest first. Each type's `data` has a schema:\n")
	for _, t := range h.Journal.Schema.Events.Types {
		ref := s.API.OpenAPI().Components.Schemas.Schema(t.Go, true, "").Ref
		fmt.Fprintf(&doc, "\n- `%s`, version %d: %s", t.Name, t.Version, ref[strings.LastIndex(ref, "/")+1:])
	}
	web.Handle(h.Routes, "GET /events", "List events", func(ctx context.Context, in *feedInput) (web.Page[event.Event], error) {
		return feed(ctx, h.Journal, in)
	}, web.Doc(doc.String()))
}

func feed(ctx context.Context, j *journal.Journal, in *feedInput) (page web.Page[event.Event], err error) {
	f := journal.Filter{After: max(in.After, in.Cursor.Last), Stream: in.Stream, Limit: in.Limit}
	if err := f.Correlation.UnmarshalText([]byte(in.Correlation)); err != nil {
		return page, problem.Invalid("query.correlation_id", "%v", err)
	}
	if page.Items, err = j.Read(ctx, f); err != nil || len(page.Items) == 0 {
		return page, err
	}
	f.After, f.Limit = page.Items[len(page.Items)-1].Position, 1
	more, err := j.Read(ctx, f)
	if len(more) > 0 {
		page.NextCursor.Last = f.After
	}
	return page, err
}
