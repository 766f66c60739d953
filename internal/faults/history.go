package faults

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// History is what the clients were told, and what was stored in the end.
type History struct {
	Requests []Request
	Reads    []Read
	// Undone holds the times between a backup and its restore.
	Undone []Span
	// Logs holds each module's events, as its feed gives them.
	Logs map[string][]gjson.Result
}

// Span is a stretch of time.
type Span struct{ From, To time.Time }

// Attempt is the sending of a request that got the definite answer.
type Attempt struct {
	Span
	// Retry says that earlier attempts had an unknown outcome.
	Retry bool
}

// Request is a client's wish for one event.
type Request struct {
	// Event is the type, and Subject what the event is about; see subjects.
	Event, Subject string
	// ID is the one in the answer, if it had one.
	ID      string
	Granted bool
	Attempt
}

// Read is an answer whose right value is known.
type Read struct {
	What, Got, Want string
	// Span runs from the write that settled the value.
	Span
}

func (h *History) undone(s Span) bool {
	return slices.ContainsFunc(h.Undone, func(u Span) bool { return s.From.Before(u.To) && u.From.Before(s.To) })
}
