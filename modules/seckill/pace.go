package seckill

import (
	"hash/maphash"
	"sync"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/problem"
)

const paceSlots = 1 << 17

var errTooFast = problem.TooMany("rate_limited", "This user is trying to buy too often; try again shortly.")

// pace limits how often one user may try to buy, in one megabyte for any number of users.
//
// A slot holds the time by which the tries so far would have been made at the
// steady rate. A user hashes to two slots and is judged by the earlier, so that
// sharing one with a script costs an honest buyer nothing.
type pace struct {
	step, burst clock.Duration
	seed        maphash.Seed

	mu    sync.Mutex
	slots [paceSlots]clock.Time
}

// newPace returns nil, which allows everything, if there is no limit.
func newPace(cfg Config) *pace {
	if cfg.BuyRate == 0 {
		return nil
	}
	step := clock.Second / clock.Duration(cfg.BuyRate)
	return &pace{step: step, burst: step * clock.Duration(max(cfg.BuyBurst, 1)), seed: maphash.MakeSeed()}
}

// allows counts a try, unless it is one too many.
func (p *pace) allows(userID string, now clock.Time) bool {
	if p == nil {
		return true
	}
	hash := maphash.String(p.seed, userID)
	a, b := &p.slots[hash%paceSlots], &p.slots[hash>>32%paceSlots]
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, slot := range [...]*clock.Time{a, b} {
		if slot.Sub(now) > p.burst+clock.Minute {
			*slot = 0 // the clock has been set back
		}
	}
	next := max(min(*a, *b), now).Add(p.step)
	if next.Sub(now) > p.burst {
		return false
	}
	*a, *b = max(*a, next), max(*b, next)
	return true
}
