package journal

import (
	"context"
	"fmt"
	"runtime/debug"
	"strconv"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// Tx is one batch in progress. Each command sees the effects of those before it.
//
// Its methods, and those of tables that take it, return no errors: a failure
// ends the whole transaction, so they unwind to the writer instead, and
// decisions read as plain rules.
type Tx struct {
	ctx     context.Context
	sql     *database.Tx // nil until the head is locked
	journal *Journal
	suffix  string // of the tables being built, in a replay

	head     head
	locked   head // as it was found
	events   []event.Event
	packs    [][]event.Event
	expected int // about how many events there will be, if any
	changes  int
	tables   map[any]any // each Table's rows and each Resident's attendance
	loaders  []func() *load
	flushers []func()
	writes   []database.Write // not sent yet
	receipts receipts
	after    []func()

	correlation id.ID
	causation   string
}

func (j *Journal) newTx(ctx context.Context, sql *database.Tx, suffix string) *Tx {
	return &Tx{ctx: ctx, sql: sql, journal: j, suffix: suffix, tables: map[any]any{}}
}

// Now is the time of every event in the batch. Projections use the event's own.
func (tx *Tx) Now() clock.Time {
	tx.begin()
	return tx.head.At
}

// Position is that of the last event so far.
func (tx *Tx) Position() int64 { return tx.head.Position }

// NewID mints an id of a kind.
func (tx *Tx) NewID(kind byte) id.ID {
	tx.head.Tick = max(tx.head.Tick+1, int64(tx.head.At))
	return id.New(kind, tx.head.Tick)
}

// Correlate joins the command's next events to an earlier story, such as an
// order's. Without it they start a new one, or continue their cause's.
func (tx *Tx) Correlate(story id.ID) { tx.correlation = story }

// CausedBy makes the next events the effects of one from another module's log,
// or with nil, of nothing.
func (tx *Tx) CausedBy(module string, e *event.Event) {
	tx.correlation, tx.causation = 0, ""
	if e != nil {
		tx.correlation, tx.causation = e.Correlation, module+":"+strconv.FormatInt(e.Position, 10)
	}
}

// Emit appends facts to the log and projects them at once.
func (tx *Tx) Emit(facts ...event.Fact) {
	for _, fact := range facts {
		e, err := tx.journal.Schema.Events.Encode(fact)
		if err != nil {
			tx.abort(err)
		}
		if tx.correlation == 0 {
			tx.correlation = tx.NewID('c')
		}
		tx.head.Position++
		tx.changes++
		e.Position, e.At, e.Correlation, e.Causation = tx.head.Position, tx.head.At, tx.correlation, tx.causation
		if tx.events == nil {
			tx.events = make([]event.Event, 0, tx.expected)
		}
		tx.events = append(tx.events, e)
		tx.journal.Schema.Project(tx, &tx.events[len(tx.events)-1])
	}
}

// AfterCommit runs fn, which must not block, if and when the batch is durable.
func (tx *Tx) AfterCommit(fn func()) { tx.after = append(tx.after, fn) }

// Must ends the transaction if a query made within it has failed.
func (tx *Tx) Must(err error) {
	if err != nil {
		panic(unwind{err})
	}
}

// unwind carries an error from anywhere in a batch to protect.
type unwind struct{ err error }

// brokenError is the fault of a command or an event, not of the database.
type brokenError struct{ error }

func (e brokenError) Unwrap() error { return e.error }

func (tx *Tx) abort(err error) { panic(unwind{brokenError{err}}) }

func (tx *Tx) protect(fn func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case unwind:
			err = r.err
		default:
			tx.journal.log.Error("panic in a batch", "panic", r, "stack", string(debug.Stack()))
			err = brokenError{fmt.Errorf("panic: %v", r)}
		}
	}()
	fn()
	return nil
}

func (tx *Tx) append() {
	if len(tx.events) == 0 {
		return
	}
	tx.packs = inPacks(tx.events)
	tx.writes = append(tx.writes, tx.journal.logWrite(tx.packs), tx.journal.headWrite(tx.head))
}
