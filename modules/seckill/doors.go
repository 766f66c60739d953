package seckill

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
)

// Past either limit a door is dropped, and its sale is refused by the writer again.
const (
	maxDoors      = 4096
	maxDoorBuyers = 4 << 20
)

// doors turns buyers away from memory, without the head's lock or a query.
//
// A sale gets a door when the writer first refuses it. The door follows the
// committed log, and knows the sale and who has ever bought or queued in it. It only
// refuses, and only strangers: what a past buyer hears is for the writer to say.
type doors struct {
	journal *journal.Journal
	seed    maphash.Seed
	wanted  chan string

	mu     sync.RWMutex
	bySale map[string]*door
	buyers int
}

type door struct {
	sale     *sale.Sale // nil while loading
	position int64
	missed   []event.Event // while loading
	// Buyers are those that byBuyer had at that position, and the hashes of later ones.
	early    func(userID string) bool
	later    map[uint64]struct{}
	buyers   int
	tooLarge bool // it stays empty, so that it is not loaded again
}

func newDoors(h *host.Host) *doors {
	d := &doors{journal: h.Journal, seed: maphash.MakeSeed(), wanted: make(chan string, 64)}
	h.Journal.Follow(d)
	h.Go(d.run)
	return d
}

// refusal returns why a cart cannot be had, or nil if the writer must decide.
func (d *doors) refusal(saleID string, cart sale.Cart, now clock.Time) error {
	d.mu.RLock()
	defer d.mu.RUnlock()
	door := d.bySale[saleID]
	if door == nil || door.sale == nil {
		return nil
	}
	if _, known := door.later[maphash.String(d.seed, cart.UserID)]; known {
		return nil
	}
	if door.sale.QueueDueAt().Passed(now) {
		return nil // the queue is about to move, which may change the answer
	}
	if refusal := door.sale.Refusal(cart, now); refusal != nil && !door.early(cart.UserID) {
		return refusal
	}
	return nil
}

// crowdRefusals are those that everyone who comes next is likely to hear too.
var crowdRefusals = []error{sale.ErrSoldOut, sale.ErrSoldOutToday, sale.ErrQueueFull, sale.ErrNotStarted, sale.ErrPaused, sale.ErrEnded}

// heard takes a refusal by the writer, and has the sale given a door if it needs one.
func (d *doors) heard(saleID string, refusal error) {
	if !slices.Contains(crowdRefusals, refusal) {
		return
	}
	select {
	case d.wanted <- saleID:
	default:
	}
}

func (d *doors) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case saleID := <-d.wanted:
			d.load(ctx, saleID)
		}
	}
}

func (d *doors) load(ctx context.Context, saleID string) {
	loading := &door{}
	d.mu.Lock()
	present := d.bySale[saleID] != nil
	if !present {
		d.bySale[saleID] = loading
	}
	d.mu.Unlock()
	if present {
		return
	}

	loaded := door{later: map[uint64]struct{}{}}
	at, err := d.journal.Snapshot(ctx, func(ctx context.Context, db bun.IDB) (err error) {
		loaded.sale, err = sales.Find(ctx, db, saleID)
		return err
	})
	if err == nil {
		loaded.early, loaded.buyers, err = byBuyer.Members(ctx, d.journal, saleID)
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.bySale[saleID] != loading {
		return // the log was reset meanwhile
	}
	if err != nil || loaded.sale == nil {
		delete(d.bySale, saleID)
		return
	}
	if loaded.position = at.Position; loaded.buyers > maxDoorBuyers/2 {
		loaded = door{tooLarge: true}
	}
	d.bySale[saleID], d.buyers = &loaded, d.buyers+loaded.buyers
	for i := range loading.missed {
		d.follow(&loaded, &loading.missed[i])
	}
	d.trim()
}

// Advance implements journal.Follower.
func (d *doors) Advance(batch []event.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i := range batch {
		if f, ok := batch[i].Fact.(ofSale); ok && d.bySale[f.Sale()] != nil {
			d.follow(d.bySale[f.Sale()], &batch[i])
		}
	}
	d.trim()
}

func (d *doors) follow(door *door, e *event.Event) {
	switch {
	case door.tooLarge:
	case door.sale == nil:
		door.missed = append(door.missed, *e)
	case e.Position > door.position:
		door.sale.Evolve(e)
		switch f := e.Fact.(type) {
		case events.Reserved:
			d.know(door, f.UserID)
		case events.Queued:
			d.know(door, f.UserID)
		}
	}
}

func (d *doors) know(door *door, userID string) {
	door.later[maphash.String(d.seed, userID)] = struct{}{}
	door.buyers, d.buyers = door.buyers+1, d.buyers+1
}

func (d *doors) trim() {
	for saleID, door := range d.bySale {
		if len(d.bySale) <= maxDoors && d.buyers <= maxDoorBuyers {
			return
		}
		d.buyers -= door.buyers
		delete(d.bySale, saleID)
	}
}

// Reset implements journal.Follower.
func (d *doors) Reset(journal.Mark) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.bySale, d.buyers = map[string]*door{}, 0
}
