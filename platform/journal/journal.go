// Package journal keeps one module's truth: a gapless log of events, and the
// tables that are projected from it.
//
// Commands queue for one writer, which takes all that are waiting as a batch.
// In one transaction it locks the log's head, loads what the batch needs,
// decides each command in turn, appends the events and updates the tables.
// It keeps no rows between batches, so replicas simply take turns at the head.
package journal

import (
	"context"
	"fmt"
	"hash/fnv"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
)

// Schema is what a module stores.
type Schema struct {
	Events *event.Catalog
	Tables []Projection
	// Project applies one event to the tables. It must be pure: it runs again at every replay.
	Project func(*Tx, *event.Event)
	// Version goes up with every release that changes Tables, Project or the
	// states that they hold. A newer binary then rebuilds the tables from the
	// log as it starts, and an older one refuses the store.
	Version int
}

// Projection is a Table of any type.
type Projection interface{ Describe() *database.Table }

func (s Schema) tableNames() []string {
	names := make([]string, len(s.Tables))
	for i, t := range s.Tables {
		names[i] = t.Describe().Name
	}
	return names
}

func (s Schema) layout() int64 {
	h := fnv.New32a()
	fmt.Fprintln(h, s.Version)
	for _, t := range s.Tables {
		fmt.Fprint(h, t.Describe().Layout())
	}
	return int64(h.Sum32()) + 1
}

// Journal is one module's log, tables and writer.
type Journal struct {
	Module string
	Schema Schema
	DB     *database.DB
	Clock  clock.Clock

	log                 *slog.Logger
	layout              int64
	heads, packs, index *database.Table
	checkpoints, parked *database.Table
	selectHead          string
	tableNames          []string

	queue     chan *job
	questions chan *question
	busyUntil atomic.Int64
	view      view
	tail      atomic.Pointer[tail]
	unindexed int // bytes that the writer has appended since it last had the index extended
	indexDue  chan struct{}
	residents sync.Map
	// A stint lasts while the head is each time where this writer left it.
	stints    int64
	left      Mark
	onCommit  []func(Mark, []event.Event)
	deadlines map[*database.Table][]deadline

	stop    context.CancelFunc
	leave   func()
	running sync.WaitGroup
	gate    sync.RWMutex // held while joining a queue, so that nothing joins once closed is set
	closed  bool
}

// Attach gives a tool the journal as it is stored. It changes nothing, has no
// writer for commands, and needs no Close.
func Attach(db *database.DB, schema Schema, now clock.Clock, log *slog.Logger) *Journal {
	module := schema.Events.Module
	j := &Journal{
		Module: module, Schema: schema, DB: db, Clock: now,
		log:         log.With("module", module),
		layout:      schema.layout(),
		heads:       database.Describe[head](module + "_head"),
		packs:       database.Describe[packRow](module + "_log"),
		index:       describeIndex(module),
		checkpoints: database.Describe[Checkpoint](module + "_checkpoints"),
		parked:      database.Describe[Parked](module+"_parked", database.Index{"consumer", "position"}),
		selectHead:  "SELECT " + strings.Join(headColumns, ", ") + " FROM " + module + "_head WHERE id = ?",
		tableNames:  schema.tableNames(),
		indexDue:    make(chan struct{}, 1),
		queue:       make(chan *job, queueLength),
		questions:   make(chan *question, queueLength),
		deadlines:   map[*database.Table][]deadline{},
	}
	j.view.mark.Store(&Mark{})
	j.tail.Store(&tail{})
	return j
}

// Open brings the module's tables up to date and starts its writer.
func Open(ctx context.Context, db *database.DB, schema Schema, now clock.Clock, log *slog.Logger) (*Journal, error) {
	j, module := Attach(db, schema, now, log), schema.Events.Module
	err := db.Exclusive(ctx, module, func() error { return j.migrate(ctx) })
	if err == nil {
		_, err = j.Refresh()
	}
	if err == nil {
		j.leave, err = db.Attend(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", module, err)
	}
	ctx, j.stop = context.WithCancel(context.Background())
	j.running.Go(func() { j.write(ctx) })
	j.running.Go(func() { j.answer(ctx) })
	j.running.Go(func() { j.keepIndex(ctx) })
	return j, nil
}

// Close finishes the commands that are queued, and stops the writer.
func (j *Journal) Close() {
	j.gate.Lock()
	j.closed = true
	j.gate.Unlock()
	j.stop()
	j.running.Wait()
	j.leave()
}

// OnCommit calls fn with each batch that this process commits, and the head
// after it. Fn must not block. Register before the first command.
func (j *Journal) OnCommit(fn func(Mark, []event.Event)) { j.onCommit = append(j.onCommit, fn) }
