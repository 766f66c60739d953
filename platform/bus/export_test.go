package bus

import (
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
)

func EncodePage(head journal.Mark, events []event.Event) []byte { return page{head, events}.encode() }

func DecodePage(data []byte) (journal.Mark, []event.Event, error) {
	p, err := decodePage(data)
	return p.Mark, p.events, err
}
