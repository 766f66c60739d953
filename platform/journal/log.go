package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// packRow holds consecutive events of one commit. A row for each event, with
// its index entries, would cost a purchase more than all its other rows.
type packRow struct {
	Position int64 // of its last event
	Pack     []byte
}

// Reading one event means reading its pack, so a pack is kept small.
const (
	packEvents = 256
	packBytes  = 128 << 10
	// A server sends all that a query selects, however little of it is then needed.
	packsAtOnce = 128
)

func inPacks(events []event.Event) (packs [][]event.Event) {
	for len(events) > 0 {
		n, size := 0, 0
		for ; n < min(len(events), packEvents) && size < packBytes; n++ {
			size += event.Size(events[n : n+1]...)
		}
		packs, events = append(packs, events[:n]), events[n:]
	}
	return packs
}

func lastOf(events []event.Event) int64 { return events[len(events)-1].Position }

func (j *Journal) logWrite(packs [][]event.Event) database.Write {
	rows := make([][]any, len(packs))
	for i, events := range packs {
		rows[i] = j.packs.Values(&packRow{lastOf(events), event.Pack(events)})
	}
	return database.Write{Table: j.packs, Rows: rows}
}

// errEnough ends a walk early.
var errEnough = errors.New("enough")

// packsWhere hands use the chosen packs, oldest first.
func (j *Journal) packsWhere(ctx context.Context, db bun.IDB, use func([]event.Event) error, limit int, condition string, args ...any) error {
	var position int64
	var pack sql.RawBytes
	return database.Read{
		Query: database.SQL("SELECT position, pack FROM "+j.packs.Name+" WHERE "+condition+" ORDER BY position LIMIT ?", append(args, limit)...),
		Scan: database.Each(func() error {
			events, err := event.Unpack(pack)
			if err != nil || lastOf(events) != position {
				return fmt.Errorf("%w: that of %s cannot be read at position %d; restore a backup", ErrDamaged, j.Module, position)
			}
			return use(events)
		}, &position, &pack),
	}.Run(ctx, db)
}

func unlessEnough(err error) error {
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// walk hands use the packs that end in (after, through], and refuses a log with a gap.
// Its reads are short and end before use is called, so they keep no old snapshot alive.
func (j *Journal) walk(ctx context.Context, db bun.IDB, after, through int64, use func([]event.Event) error) error {
	for after < through {
		var packs [][]event.Event
		size := 0
		err := unlessEnough(j.packsWhere(ctx, db, func(pack []event.Event) error {
			if packs, size = append(packs, pack), size+event.Size(pack...); size > maxReadBytes/4 {
				return errEnough
			}
			return nil
		}, packsAtOnce, "position > ? AND position <= ?", after, min(after+scanBatch, through)))
		if err != nil {
			return err
		} else if len(packs) == 0 {
			return j.gap(after)
		}
		for _, pack := range packs {
			if pack[0].Position > after+1 {
				return j.gap(after)
			} else if err := use(pack); err != nil {
				return unlessEnough(err)
			}
			after = lastOf(pack)
		}
	}
	return nil
}

// Filter chooses events. Zero fields do not narrow it, but Limit must be set.
type Filter struct {
	After, Through int64
	Stream         string
	Correlation    id.ID
	Limit          int
}

func (f Filter) matches(e *event.Event) bool {
	return e.Position > f.After && e.Position <= f.Through &&
		(f.Stream == "" || e.Stream == f.Stream) && (f.Correlation == 0 || e.Correlation == f.Correlation)
}

// maxReadBytes ends a read early, so that large events cannot fill the memory.
const maxReadBytes = 16 << 20

// Read returns events, oldest first, without decoding them. Only an empty
// result shows that there are no more.
func (j *Journal) Read(ctx context.Context, f Filter) ([]event.Event, error) {
	return j.read(ctx, j.DB, f)
}

func (j *Journal) read(ctx context.Context, db bun.IDB, f Filter) (found []event.Event, err error) {
	if f.After = min(max(f.After, 0), math.MaxInt64/2); f.Through == 0 {
		f.Through = math.MaxInt64
	}
	size, narrow := 0, f.Stream != "" || f.Correlation != 0
	full := func() bool { return len(found) >= f.Limit || size >= maxReadBytes }
	take := func(events []event.Event) error {
		found = slices.Grow(found, min(len(events), f.Limit-len(found)))
		for i := 0; i < len(events) && !full(); i++ {
			if e := &events[i]; f.matches(e) {
				if narrow { // so that the rest of the pack can go
					e.Data, e.Receipt = slices.Clone(e.Data), slices.Clone(e.Receipt)
				}
				found, size = append(found, *e), size+len(e.Data)
			}
		}
		if full() || lastOf(events) >= f.Through {
			return errEnough
		}
		return nil
	}
	if !narrow {
		// The last pack that is needed may end beyond the last event that is.
		end := min(f.After+int64(f.Limit), f.Through) + packEvents
		err := j.packsWhere(ctx, db, take, f.Limit, "position > ? AND position < ?", f.After, end)
		return found, unlessEnough(err)
	}
	for term, after, n := f.term(), f.After, min(f.Limit, packsAtOnce); err == nil; n = min(4*n, packsAtOnce) {
		var positions []int64
		if positions, err = j.packsWith(ctx, db, term, after, n); err != nil || len(positions) == 0 {
			break
		}
		after, err = positions[len(positions)-1], j.packsWhere(ctx, db, take, n, "position IN (?)", positions)
	}
	return found, unlessEnough(err)
}

// ReadFacts is Read with each event's Fact decoded.
func (j *Journal) ReadFacts(ctx context.Context, f Filter) ([]event.Event, error) {
	return j.readFacts(ctx, j.DB, f)
}

func (j *Journal) readFacts(ctx context.Context, db bun.IDB, f Filter) ([]event.Event, error) {
	events, err := j.read(ctx, db, f)
	for i := 0; err == nil && i < len(events); i++ {
		err = j.Schema.Events.Decode(&events[i])
	}
	return events, err
}
