package timer_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
	"github.com/shopbell/shopbell/platform/timer"
)

func set(shop *testkit.Shop, in time.Duration, names ...string) {
	facts := make([]event.Fact, len(names))
	for i, name := range names {
		facts[i] = toy.Written{Name: name, RingsAt: shop.Clock.In(in)}
	}
	shop.Publish(toy.NoteEvents, facts...)
}

func rung(shop *testkit.Shop) (names []string) {
	for _, r := range testkit.Facts[toy.Rung](shop, toy.NoteEvents) {
		names = append(names, r.Name)
	}
	return names
}

func TestADeadlineFiresOnTimeAndWhereItHasMoved(t *testing.T) {
	shop := testkit.Start(t, new(toy.Notes).Module())
	set(shop, time.Hour, "stays", "moves")
	set(shop, 2*time.Hour, "moves")
	shop.Advance(time.Hour - time.Microsecond)
	require.Empty(t, rung(shop))
	shop.Advance(time.Microsecond)
	require.Equal(t, []string{"stays"}, rung(shop))
	shop.Rebuild()
	shop.Advance(time.Hour)
	require.Equal(t, []string{"stays", "moves"}, rung(shop))
}

func TestWhatFellDueWhileStoppedFiresUnaskedAndWithoutRedis(t *testing.T) {
	shop := testkit.New(t, new(toy.Notes).Module())
	toy.OwnRedis(t, shop).Close()
	shop.Start()
	set(shop, 2*time.Hour, "second")
	set(shop, time.Hour, "first")
	shop.Stop()
	shop.Clock.Advance(3 * time.Hour)
	shop.Start()
	testkit.Await(t, "both to fire", func() (bool, any) { return len(rung(shop)) == 2, rung(shop) })
	require.Equal(t, []string{"first", "second"}, rung(shop))
}

func TestRacingReplicasFireEachDeadlineOnce(t *testing.T) {
	shop := testkit.Start(t, new(toy.Notes).Module())
	names := make([]string, 2100) // more than two batches
	for i := range names {
		names[i] = fmt.Sprint(i)
	}
	set(shop, time.Hour, names...)
	replicas := []*testkit.Shop{shop, shop.Replica()}
	shop.Clock.Advance(time.Hour)
	errs := make([]error, len(replicas))
	var running sync.WaitGroup
	for i, replica := range replicas {
		running.Go(func() { _, errs[i] = replica.Service.Timers[0].FireDue(t.Context()) })
	}
	running.Wait()
	require.NoError(t, errors.Join(errs...))
	require.ElementsMatch(t, names, rung(shop))
}

func TestARowThatCannotFireHoldsUpNoOthers(t *testing.T) {
	shop := testkit.Start(t, (&toy.Notes{Ring: func(tx *journal.Tx, n *toy.Note) error {
		switch n.Name {
		case "fails":
			return errors.New("oops")
		case "panics":
			panic("oops")
		case "does nothing":
		default:
			tx.Emit(toy.Rung{Name: n.Name})
		}
		return nil
	}}).Module())
	for i, name := range []string{"fails", "a", "does nothing", "b", "panics", "c"} {
		set(shop, time.Duration(i+1)*time.Minute, name)
	}
	shop.Advance(time.Hour)
	require.Equal(t, []string{"a", "b", "c"}, rung(shop))
}

func TestNothingFiresByAClockThatIsWrong(t *testing.T) {
	shop := testkit.Start(t, new(toy.Notes).Module())
	set(shop, time.Hour, "early")
	shop.Settle()
	wrong := errors.New("an hour ahead")
	j := journal.Attach(shop.Service.Journals[0].DB, shop.Service.Journals[0].Schema,
		func() clock.Time { return shop.Clock.In(time.Hour) }, slog.New(slog.DiscardHandler))
	ahead := timer.New(j, slog.New(slog.DiscardHandler), func(context.Context) error { return wrong },
		timer.Deadlines[string, toy.Note]{Table: toy.Table, Column: "rings_at"})
	_, err := ahead.FireDue(t.Context())
	require.ErrorIs(t, err, wrong)
	require.Empty(t, rung(shop))
}
