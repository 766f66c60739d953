package journal_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
)

// scored adds to a player's tally, which therefore shows any event that a replay loses or doubles.
type scored struct {
	Player string
	Points int64
}

func (s scored) Stream() string { return s.Player }

var (
	scoreEvents = event.NewCatalog("game", event.TypeOf[scored]("scored", 1))
	scoreTable  = journal.NewTable[string]("game_scores", func(s *scored) scored { return *s }, database.Index{"points"})
)

func startGame(t *testing.T) (*testkit.Shop, *journal.Journal) {
	shop := testkit.Start(t, host.Module{Mount: func(*host.Host) error { return nil }, Schema: journal.Schema{
		Events: scoreEvents, Tables: []journal.Projection{scoreTable},
		Project: func(tx *journal.Tx, e *event.Event) {
			f := e.Fact.(scored)
			scoreTable.Upsert(tx, f.Player, func(s *scored) { s.Player, s.Points = f.Player, s.Points+f.Points })
		},
	}})
	return shop, shop.Service.Journal("game")
}

func scoreMany(shop *testkit.Shop, n int) {
	facts := make([]event.Fact, n)
	for i := range facts {
		facts[i] = scored{fmt.Sprint("p", i%100), 1}
	}
	shop.Publish(scoreEvents, facts...)
}

func differences(t *testing.T, j *journal.Journal) (found []string) {
	require.NoError(t, j.Verify(t.Context(), nil, func(d journal.Difference) { found = append(found, d.String()) }))
	return found
}

func TestVerifyNamesEachRowAndReplayMendsIt(t *testing.T) {
	shop, j := startGame(t)
	shop.Publish(scoreEvents, scored{"a", 1}, scored{"b", 2}, scored{"c", 3}, scored{"d", 4})
	for _, statement := range []string{
		"DELETE FROM game_scores WHERE player = 'a'",
		"UPDATE game_scores SET points = 7 WHERE player = 'c'",
		"INSERT INTO game_scores VALUES ('z', 0, '{}')",
	} {
		testkit.Exec(t, shop.Config.Database, "game", statement)
	}
	want := []string{
		"game_scores a: the row is missing",
		"game_scores c: points has `7` where the log gives `3`",
		"game_scores z: the row is not in the log",
	}
	require.Equal(t, want, differences(t, j))
	require.Equal(t, want, differences(t, j), "verifying changes nothing")
	testkit.Exec(t, shop.Config.Database, "game", "DROP TABLE game_scores")
	require.Equal(t, []string{"game: the table game_scores is missing"}, differences(t, j))
	require.NoError(t, j.Replay(t.Context(), nil))
	require.Empty(t, differences(t, j))
}

func TestReplayBesideWritersLosesAndDoublesNothing(t *testing.T) {
	shop, j := startGame(t)
	scoreMany(shop, 9000)
	var stop atomic.Bool
	var points int64
	var writer sync.WaitGroup
	writer.Go(func() {
		for ; !stop.Load(); points++ {
			shop.Publish(scoreEvents, scored{"live", 1})
		}
	})
	for range 3 {
		require.NoError(t, j.Replay(t.Context(), nil))
		require.Empty(t, differences(t, j))
	}
	stop.Store(true)
	writer.Wait()
	live, err := scoreTable.Find(t.Context(), j.DB, "live")
	require.NoError(t, err)
	require.Equal(t, points, live.Points)
}

func TestAnInterruptedReplayLeavesTheOldTablesAndNoOthers(t *testing.T) {
	shop, j := startGame(t)
	scoreMany(shop, 9000)
	testkit.Exec(t, shop.Config.Database, "game", "DELETE FROM game_scores WHERE player = 'p7'")
	require.NoError(t, j.DB.CreateBare(t.Context(), scoreTable.Describe(), "game_scores__00dead")) // as a killed replay leaves it
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	require.Error(t, j.Replay(ctx, func(_, _ int64) { interrupt() }))
	c, err := j.Condition(t.Context())
	require.NoError(t, err)
	require.Empty(t, c.Leftovers)
	require.Equal(t, []string{"game_scores p7: the row is missing"}, differences(t, j))
}

func TestReplayRefusesALogWithAGap(t *testing.T) {
	shop, j := startGame(t)
	scoreMany(shop, 5)
	testkit.Exec(t, shop.Config.Database, "game", "DELETE FROM game_log WHERE position >= 3")
	require.ErrorContains(t, j.Replay(t.Context(), nil), "has lost an event")
}

func TestAsOfGivesARowAtAPositionOrTime(t *testing.T) {
	shop, j := startGame(t)
	scoreMany(shop, 9000)
	then := shop.Clock.Now()
	shop.Clock.Advance(time.Second)
	shop.Publish(scoreEvents, scored{"p1", 1000})
	for _, c := range []struct{ through, until, points int64 }{{2, 0, 1}, {8000, 0, 80}, {9001, int64(then), 90}, {9001, 0, 1090}} {
		past, err := j.AsOf(t.Context(), "p1", c.through, clock.Time(c.until))
		require.NoError(t, err)
		require.Equal(t, map[string]any{"game_scores": &scored{"p1", c.points}}, past.Rows)
	}
	past, err := j.AsOf(t.Context(), "p1", 1, 0)
	require.NoError(t, err)
	require.Empty(t, past.Rows)
}

func TestAToolTakesTurnsOnlyBesideAServerOnSQLite(t *testing.T) {
	shop, j := startGame(t)
	require.Equal(t, j.DB.Product() == database.SQLite, j.DB.Crowded())
	shop.Stop()
	require.False(t, j.DB.Crowded())
}
