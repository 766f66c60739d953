package bus_test

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
)

func awaitConsumer(t *testing.T, shop *testkit.Shop, reached func(bus.Status) bool) bus.Status {
	t.Helper()
	var s bus.Status
	testkit.Await(t, "the consumer", func() (bool, any) {
		status, err := shop.Service.Status(t.Context())
		require.NoError(t, err)
		s = status.Consumers[0]
		return reached(s), s
	})
	return s
}

func failing(err error) journal.Effect {
	return journal.Effect{Decide: func(*journal.Tx) error { return err }}
}

func retry(t *testing.T, shop *testkit.Shop) int {
	t.Helper()
	taken, err := shop.Service.Bus.Consumers()[0].Retry(t.Context())
	require.NoError(t, err)
	return taken
}

func TestAnEventThatCannotBeTakenIsParkedWithItsStream(t *testing.T) {
	for name, fault := range map[string]func() journal.Effect{
		"an error":               func() journal.Effect { return failing(errors.New("oops \x00\xff")) },
		"a panic while deciding": func() journal.Effect { return journal.Effect{Decide: func(*journal.Tx) error { panic("oops") }} },
		"a panic before that":    func() journal.Effect { panic("oops") },
	} {
		t.Run(name, func(t *testing.T) {
			var mended atomic.Bool
			shop := newShop(t, func(w toy.Written) journal.Effect {
				if w.Text == "a2" && !mended.Load() {
					return fault()
				}
				return toy.Copy(w)
			})
			shop.Start()
			shop.Publish(toy.NoteEvents, toy.Written{Name: "a", Text: "a1"}, toy.Written{Name: "a", Text: "a2"}, toy.Written{Name: "b", Text: "b1"})
			awaitConsumer(t, shop, func(s bus.Status) bool { return s.Lag == 0 })
			shop.Restart()
			write(shop, "a", "a3")
			write(shop, "b", "b2")
			awaitConsumer(t, shop, func(s bus.Status) bool { return s.Lag == 0 })
			shop.Get("/v1/status").Has(M{"settled": false, "consumers.0.parked": 2})
			require.Zero(t, retry(t, shop))
			require.Equal(t, []string{"a1", "b1", "b2"}, copied(shop))
			parked, err := shop.Service.Bus.Consumers()[0].Parked(t.Context())
			require.NoError(t, err)
			require.Contains(t, parked[0].Error, "oops")

			mended.Store(true)
			require.Equal(t, 2, retry(t, shop))
			require.Zero(t, retry(t, shop))
			shop.Settle()
			require.Equal(t, []string{"a1", "b1", "b2", "a2", "a3"}, copied(shop))
		})
	}
}

func TestAPassingFaultIsWaitedOut(t *testing.T) {
	var tries atomic.Int64
	shop := newShop(t, func(w toy.Written) journal.Effect {
		if tries.Add(1) == 1 {
			return failing(problem.Unavailable("away", "Away."))
		}
		return toy.Copy(w)
	})
	shop.Start()
	write(shop, "a", "1")
	shop.Settle()
	require.Equal(t, []string{"1"}, copied(shop))
}

func TestAConsumerHaltsWhenTooMuchIsParked(t *testing.T) {
	shop := newShop(t, func(w toy.Written) journal.Effect {
		if w.Text == "bad" {
			return failing(errors.New("oops"))
		}
		return toy.Copy(w)
	})
	shop.Start()
	facts := []event.Fact{toy.Written{Name: "a", Text: "bad"}}
	for range bus.MaxParked + 1 {
		facts = append(facts, toy.Written{Name: "a"})
	}
	shop.Publish(toy.NoteEvents, facts...)
	s := awaitConsumer(t, shop, func(s bus.Status) bool { return s.Halted != "" })
	require.EqualValues(t, bus.MaxParked, s.Parked)
	require.EqualValues(t, 2, s.Lag)
}

func TestAnUnknownEventHaltsTheConsumerJustBeforeIt(t *testing.T) {
	notes := new(toy.Notes).Module()
	shop := testkit.Start(t, notes)
	write(shop, "a", "1", "2", "3")
	testkit.Tamper(t, shop.Config.Database, "notes", func(e *event.Event) {
		if e.Position == 2 {
			e.Version = 2
		}
	})
	shop.Restart(notes, toy.Copies(bus.FromBeginning, toy.Copy))
	s := awaitConsumer(t, shop, func(s bus.Status) bool { return s.Halted != "" })
	require.Contains(t, s.Halted, "notes:2 is note.written version 2")
	require.Zero(t, s.Parked)
	require.Equal(t, []string{"1"}, copied(shop))
}
