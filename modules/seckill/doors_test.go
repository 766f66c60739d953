package seckill_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
)

// awaitDoor returns once a stranger is refused while the writer is held up.
func (s shop) awaitDoor(code string) {
	testkit.Await(s.t, "a refusal from memory", func() (bool, any) {
		holding, answered, held := make(chan struct{}), make(chan struct{}), make(chan error)
		fromMemory := false
		go func() {
			held <- s.Service.Journal("seckill").Apply(journal.Effect{Decide: func(*journal.Tx) error {
				close(holding)
				select {
				case <-answered:
					fromMemory = true
				case <-time.After(50 * time.Millisecond):
				}
				return nil
			}}, 1)
		}()
		<-holding
		s.buy("stranger").Refuses(409, code)
		close(answered)
		require.NoError(s.t, <-held)
		return fromMemory, code
	})
}

func TestDoorsRefuseFromMemoryAndOpenAgain(t *testing.T) {
	for code, c := range map[string]struct{ shut, reopen func(shop) }{
		"sold_out": {func(s shop) { s.topUp("a", -8) }, func(s shop) { s.topUp("a", 1) }},
		"paused":   {func(s shop) { s.Post(salePath+"/pause", nil) }, func(s shop) { s.Post(salePath+"/resume", nil) }},
		"ended":    {func(s shop) { s.patch(M{"ends_at": s.Clock.Now()}) }, func(s shop) { s.patch(`{"ends_at":null}`) }},

		"not_started":          {func(s shop) { s.patch(inAnHour) }, func(s shop) { s.Clock.Advance(time.Hour) }},
		"daily_stock_sold_out": {func(s shop) { s.buy("bob") }, func(s shop) { s.Clock.Advance(12 * time.Hour) }},
	} {
		t.Run(code, func(t *testing.T) {
			s := open(t, M{"time_zone": "UTC"}, with(item("a", 9, 1), M{"daily_stock": 2}))
			other := s.replica()
			win := s.Keyed("k").Post(buyPath, M{"user_id": "ann"}).Is(201)
			c.shut(s)
			s.awaitDoor(code)
			other.awaitDoor(code)
			other.Keyed("k").Post(buyPath, M{"user_id": "ann"}).Is(201).Has(M{"id": win.Str("id")})
			c.reopen(s)
			s.buy("stranger").Is(201)
		})
	}
}

func TestDoorKnowsWinnersAndWaiters(t *testing.T) {
	s := open(t, nil, item("a", 1, 1))
	ann := s.buy("ann").Is(201)
	s.awaitDoor("sold_out")
	bob := s.wait("bob").Is(202)
	s.buy("ann").Refuses(409, "limit_reached").Has(M{"order_id": ann.Str("order_id")})
	s.buy("bob").Refuses(409, "limit_reached").Has(M{"reservation_id": bob.Str("id")})
}
