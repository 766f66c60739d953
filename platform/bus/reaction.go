package bus

import (
	"reflect"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
)

// Reaction turns one type of another module's events into a command.
type Reaction struct {
	to     reflect.Type
	effect func(event.Fact) journal.Effect
}

// On declares the reaction to facts of type F. An error from the effect's
// Decide parks the event.
func On[F event.Fact](react func(F) journal.Effect) Reaction {
	return Reaction{to: reflect.TypeFor[F](), effect: func(f event.Fact) journal.Effect { return react(f.(F)) }}
}

// Start says where a consumer that has no checkpoint yet begins.
type Start int

// A consumer that sends things should not go through history; one that keeps
// books must.
const (
	FromBeginning Start = iota
	FromNow
)
