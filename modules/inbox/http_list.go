package inbox

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

var errNotInToken = problem.New(http.StatusForbidden, "forbidden", "The token does not carry this segment.")

// Whose is embedded in the input of each route of one user's inbox.
type Whose struct {
	User    string   `path:"user"`
	Segment []string `query:"segment,explode" maxItems:"32" doc:"A segment that the user is in; repeat it for more. With a token: by default all of the token's, and never any other."`
}

// segments returns those that the request may see, with Everyone among them.
func (w Whose) segments(ctx context.Context) ([]string, error) {
	named, caller := w.Segment, web.CallerOf(ctx)
	for _, segment := range named {
		if err := id.CheckName(segment); err != nil {
			return nil, problem.Invalid("query.segment", "%v", err)
		}
		if caller.Scope == access.Shopper && !slices.Contains(caller.Segments, segment) {
			return nil, errNotInToken
		}
	}
	if len(named) == 0 {
		named = caller.Segments
	}
	return distinct(append([]string{mailbox.Everyone}, named...)), nil
}

// position is a place in the log as callers hold it: an as_of, or a stream's event id.
type position int64

// AppendText writes its digits.
func (p position) AppendText(b []byte) ([]byte, error) {
	return strconv.AppendInt(b, int64(p), 10), nil
}

// UnmarshalText reads what AppendText wrote.
func (p *position) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 10, 63)
	if *p = position(n); err != nil {
		return errors.New("expected a list's as_of or a stream's event id")
	}
	return nil
}

type item struct {
	ID        id.ID      `json:"id"`
	Kind      string     `json:"kind" enum:"broadcast,personal"`
	Segment   string     `json:"segment" doc:"Empty unless it is a broadcast to one segment."`
	Title     string     `json:"title"`
	Body      string     `json:"body"`
	Link      string     `json:"link" doc:"Empty if it has none."`
	Read      bool       `json:"read"`
	CreatedAt clock.Time `json:"created_at" doc:"When it reached the inbox."`
	ExpiresAt clock.Time `json:"expires_at,omitzero"`
}

func itemOf(c *mailbox.Copy, read bool) item {
	return item{c.MessageID, kindOf(c.Broadcast), c.Segment, c.Text.Title, c.Text.Body, c.Text.Link, read, c.At, c.ExpiresAt}
}

type page struct {
	web.Page[item]
	Unread int      `json:"unread" doc:"In the whole inbox, whatever the kind and unread filters."`
	AsOf   position `json:"as_of" doc:"Give it to read-all, or to the stream as last_event_id."`
}

func (m *module) list(ctx context.Context, in *struct {
	Whose
	web.Paging
	Kind   string   `query:"kind" enum:"broadcast,personal"`
	Unread web.Flag `query:"unread" doc:"Only unread messages, or only read ones."`
},
) (page, error) {
	segments, err := in.segments(ctx)
	if err != nil {
		return page{}, err
	}
	filter := mailbox.Filter{Below: cmp.Or(in.Cursor.Last, never), Limit: in.Limit + 1}
	if in.Unread.True {
		filter.Only = mailbox.Unread
	} else if in.Unread.False {
		filter.Only = mailbox.Read
	}
	var v mailbox.View
	var chosen []*mailbox.Copy
	if in.Kind == kindBroadcast {
		v, err = m.view(ctx, in.User, segments)
	} else {
		v, chosen, err = m.viewAndPersonal(ctx, in.User, segments, filter)
	}
	if err == nil && in.Kind != kindPersonal {
		chosen = v.Merge(chosen, filter)
		err = withTexts(ctx, m.journal.DB, chosen)
	}
	if err != nil {
		return page{}, err
	}
	items := web.PageOf(in.Paging, chosen, func(c *mailbox.Copy) int64 { return c.Place },
		func(c *mailbox.Copy) item { return itemOf(c, v.HasRead(v.Own(c))) })
	return page{items, v.Count().Unread, position(v.AsOf)}, nil
}

func (m *module) count(ctx context.Context, in *Whose) (mailbox.Count, error) {
	segments, err := in.segments(ctx)
	if err != nil {
		return mailbox.Count{}, err
	}
	v, err := m.view(ctx, in.User, segments)
	if err != nil {
		return mailbox.Count{}, err
	}
	return v.Count(), nil
}
