// Package event is the envelope that every module's events share, and the
// catalogs that give their types names.
package event

import (
	"github.com/goccy/go-json/jsontext"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
)

// Fact is the body of an event: a struct, held by value, that is never changed
// once it has been emitted.
type Fact interface {
	// Stream names the thing that the fact is about. Consumers keep each stream in order.
	Stream() string
}

// Event is one entry of a module's log.
type Event struct {
	Position    int64          `json:"position" doc:"Counts from 1 in each module, with no gaps."`
	Stream      string         `json:"stream" doc:"The thing that the event is about."`
	Type        string         `json:"type"`
	Version     int            `json:"version" doc:"The version of this type's fields."`
	At          clock.Time     `json:"at"`
	Correlation id.ID          `json:"correlation_id" doc:"Shared by all events of one purchase or send, across modules."`
	Causation   string         `json:"causation_id" doc:"MODULE:POSITION of the event that caused this one; empty if a request or a timer did."`
	Data        jsontext.Value `json:"data"`

	// Receipt is the journal's record of the keyed request that this event completed, if any.
	Receipt []byte `json:"-"`
	// Fact is Data decoded, where a Catalog has done so.
	Fact Fact `json:"-"`
}

// Noted records a request with an idempotency key that succeeded without an
// event of its own. Every catalog has it, as "request.noted".
type Noted struct{}

// Stream implements Fact.
func (Noted) Stream() string { return "requests" }
