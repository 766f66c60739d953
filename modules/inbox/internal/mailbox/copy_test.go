package mailbox_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
	"github.com/shopbell/shopbell/modules/inbox/internal/message"
	"github.com/shopbell/shopbell/platform/event"
)

type (
	facts    = []event.Fact
	decision func(*mailbox.Reader, *mailbox.Copy) (facts, error)
)

func mark(read bool) decision {
	return func(r *mailbox.Reader, c *mailbox.Copy) (facts, error) { return r.Mark(c, read) }
}

func hide(r *mailbox.Reader, c *mailbox.Copy) (facts, error) { return r.Hide(c), nil }

func readAll(segment string, through int64) decision {
	return func(r *mailbox.Reader, c *mailbox.Copy) (facts, error) {
		var markedUnread []*mailbox.Copy
		if c.Mark == mailbox.Unread {
			markedUnread = append(markedUnread, c)
		}
		return r.ReadAll([]string{segment}, through, markedUnread), nil
	}
}

func allRead(segment string, after, through int64) events.AllRead {
	return events.AllRead{UserID: "ann", Through: through, Spans: []events.Span{{Segment: segment, After: after}}}
}

func TestDecisions(t *testing.T) {
	ref := events.Ref{MessageID: 1, UserID: "ann", Place: 5, Broadcast: true, Segment: "member"}
	read, unread, hidden, passed := events.Read{Ref: ref}, events.MarkedUnread{Ref: ref}, events.Hidden{Ref: ref}, allRead("member", 0, 5)
	for name, c := range map[string]struct {
		given, then facts
		when        decision
		refusal     error
	}{
		"a new message is read":                {when: mark(true), then: facts{read}},
		"reading twice does nothing":           {given: facts{read}, when: mark(true)},
		"read-all has read it":                 {given: facts{passed}, when: mark(true)},
		"an earlier read-all has not":          {given: facts{allRead("member", 0, 4)}, when: mark(true), then: facts{read}},
		"another segment's read-all has not":   {given: facts{allRead("vip", 0, 9)}, when: mark(true), then: facts{read}},
		"it can be unread after read-all":      {given: facts{passed}, when: mark(false), then: facts{unread}},
		"hiding keeps whether it was read":     {given: facts{passed}, when: hide, then: facts{events.Hidden{Ref: ref, WasRead: true}}},
		"hiding twice does nothing":            {given: facts{hidden}, when: hide},
		"what is hidden cannot be marked":      {given: facts{hidden}, when: mark(true), refusal: message.ErrNotFound},
		"read-all goes on from the last":       {given: facts{passed}, when: readAll("member", 9), then: facts{allRead("member", 5, 9)}},
		"read-all never goes back":             {given: facts{passed}, when: readAll("member", 3)},
		"read-all reads what was made unread":  {given: facts{passed, unread}, when: readAll("member", 5), then: facts{read}},
		"read-all leaves what came after":      {given: facts{passed, unread}, when: readAll("member", 4)},
		"read-all leaves other segments":       {given: facts{passed, unread}, when: readAll("vip", 9), then: facts{allRead("vip", 0, 9)}},
		"read-all leaves what is hidden alone": {given: facts{hidden}, when: readAll("member", 5), then: facts{passed}},
	} {
		t.Run(name, func(t *testing.T) {
			reader, own := &mailbox.Reader{UserID: "ann"}, &mailbox.Copy{Ref: ref}
			for _, fact := range c.given {
				reader.Evolve(fact)
				own.Evolve(fact)
			}
			got, err := c.when(reader, own)
			require.ErrorIs(t, err, c.refusal)
			require.Equal(t, c.then, got)
		})
	}
}
