package message_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/message"
	"github.com/shopbell/shopbell/platform/event"
)

const now = 100

type facts = []event.Fact

var (
	members   = events.Address{MessageID: 1, Segment: "member"}
	text      = events.Text{Title: "Sale"}
	newText   = events.Text{Title: "Big sale"}
	draft     = events.Drafted{Address: members, Text: text}
	published = events.Published{Address: members, Text: text}
	withdrawn = events.Withdrawn{Address: members}
)

func TestDecisions(t *testing.T) {
	publish := func(m *message.Message) (facts, error) { return m.Publish(now) }
	withdraw := func(m *message.Message) (facts, error) { return m.Withdraw(), nil }
	edit := func(to events.Text) func(*message.Message) (facts, error) {
		return func(m *message.Message) (facts, error) { return m.Edit(to) }
	}
	for name, c := range map[string]struct {
		given   facts
		when    func(*message.Message) (facts, error)
		then    facts
		refusal error
	}{
		"a draft is published as edited": {
			given: facts{draft, events.Edited{Address: members, Text: newText, Draft: true}}, when: publish,
			then: facts{events.Published{Address: members, Text: newText, WasDraft: true}},
		},
		"publishing twice does nothing":       {given: facts{published}, when: publish},
		"a withdrawal is final":               {given: facts{published, withdrawn}, when: publish, refusal: message.ErrWithdrawn},
		"an expired draft stays unpublished":  {given: facts{events.Drafted{ExpiresAt: now}}, when: publish, refusal: message.ErrExpired},
		"an edit gives the whole text":        {given: facts{published}, when: edit(newText), then: facts{events.Edited{Address: members, Text: newText}}},
		"an edit to the same text is nothing": {given: facts{published}, when: edit(text)},
		"what is withdrawn cannot be edited":  {given: facts{published, withdrawn}, when: edit(newText), refusal: message.ErrWithdrawn},
		"a draft is withdrawn unseen":         {given: facts{draft}, when: withdraw, then: facts{events.Withdrawn{Address: members, Draft: true}}},
		"withdrawing twice does nothing":      {given: facts{published, withdrawn}, when: withdraw},
	} {
		t.Run(name, func(t *testing.T) {
			m := &message.Message{}
			for i, fact := range c.given {
				m.Evolve(&event.Event{Position: int64(i + 1), Fact: fact})
			}
			got, err := c.when(m)
			require.ErrorIs(t, err, c.refusal)
			require.Equal(t, c.then, got)
		})
	}
}

func TestOnlyAFutureTimeDelaysAMessage(t *testing.T) {
	d := draft
	d.PublishAt = now
	fact, err := message.Send(d, false, now)
	require.NoError(t, err)
	require.Equal(t, published, fact)

	d.PublishAt = now + 1
	fact, err = message.Send(d, false, now)
	require.NoError(t, err)
	require.Equal(t, d, fact)
}
