package journal_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
	"github.com/shopbell/shopbell/platform/web"
)

type M = testkit.M

func start(t *testing.T) *testkit.Shop { return testkit.Start(t, new(toy.Notes).Module()) }

func notes(shop *testkit.Shop) *journal.Journal { return shop.Service.Journal("notes") }

// request does a command as a caller would, who can be turned away.
func request(shop *testkit.Shop, c journal.Command[toy.Note]) (toy.Note, error) {
	return journal.Do(context.WithValue(context.Background(), journal.CallKey{}, &journal.Call{}), notes(shop), c)
}

// holdWriter keeps the writer in a batch, so that commands queue, until release is called.
func holdWriter(t *testing.T, shop *testkit.Shop) (release func()) {
	held, released := make(chan struct{}), make(chan struct{})
	go func() {
		_ = notes(shop).Apply(journal.Effect{Decide: func(*journal.Tx) error { close(held); <-released; return nil }}, 1)
	}()
	<-held
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return release
}

func TestReplicasTakeTurnsAtOneGaplessLog(t *testing.T) {
	first := start(t)
	replicas := []*testkit.Shop{first, first.Replica()}
	const writers, each = 16, 10
	counts, errs := make([]int, writers*each), make([]error, writers*each)
	var running sync.WaitGroup
	for w := range writers {
		running.Go(func() {
			for i := w * each; i < (w+1)*each; i++ {
				var note toy.Note
				note, errs[i] = request(replicas[w%2], toy.Write(toy.Draft{Name: "hot"}))
				counts[i] = note.Writes
			}
		})
	}
	running.Wait()
	require.NoError(t, errors.Join(errs...))

	log := first.All("/v1/notes/events?limit=70")
	require.Len(t, log, len(counts))
	for i, e := range log {
		require.EqualValues(t, i+1, e.Get("position").Int())
		require.Contains(t, counts, i+1, "each command sees all before it")
		if i > 0 {
			require.Greater(t, e.Get("data.id").Str, log[i-1].Get("data.id").Str)
		}
	}
}

func TestAFullQueueRefusesAtOnceAndTheRestCommitInFewBatches(t *testing.T) {
	shop := start(t)
	release := holdWriter(t, shop)
	const commands = 9000
	var refused, taken atomic.Int64
	batches := map[*journal.Tx]bool{}
	var running sync.WaitGroup
	for range commands {
		c := toy.Write(toy.Draft{Name: "hot"})
		c.Want = func(tx *journal.Tx) { batches[tx] = true }
		running.Go(func() {
			if _, err := request(shop, c); err == nil {
				taken.Add(1)
			} else if p := problem.Of(err); p != nil && p.Code == "overloaded" {
				refused.Add(1)
			}
		})
	}
	testkit.Await(t, "the queue to fill", func() (bool, any) { return refused.Load() > 0, nil })
	turnedAway := shop.Post(toy.Path, M{"name": "late"}).Refuses(429, "overloaded")
	require.NotEmpty(t, turnedAway.Header.Get("Retry-After"))
	release()
	running.Wait()

	require.EqualValues(t, commands, taken.Load()+refused.Load())
	require.Less(t, len(batches), commands/100)
	shop.Get(toy.Path + "/hot").Has(M{"writes": taken.Load()})
}

func TestOneBadCommandNeverFailsTheRest(t *testing.T) {
	shop := start(t)
	ghost := toy.Written{Name: "ghost"}
	for name, decide := range map[string]func(*journal.Tx) error{
		"refuses":                func(*journal.Tx) error { return problem.Conflict("no", "No.") },
		"refuses after emitting": func(tx *journal.Tx) error { tx.Emit(ghost); return problem.Conflict("no", "No.") },
		"panics":                 func(tx *journal.Tx) error { tx.Emit(ghost); panic("oops") },
		"changes a missing row":  func(tx *journal.Tx) error { tx.Emit(toy.Rung{Name: "ghost"}); return nil },
		"cannot be encoded":      func(tx *journal.Tx) error { tx.Emit(toy.Written{Name: "ghost", Text: "\xff"}); return nil },
		"breaks a constraint": func(tx *journal.Tx) error {
			table := notes(shop).Parked()
			row := table.Values(&journal.Parked{ID: "twice"})
			tx.Must(tx.SQL().Write(tx.Context(), database.Write{Table: table, Rows: [][]any{row, row}}))
			return nil
		},
		"makes a bad query": func(tx *journal.Tx) error {
			tx.Must(toy.Table.Query(tx).ColumnExpr("no_such_column").Scan(tx.Context(), new(int)))
			return nil
		},
	} {
		release := holdWriter(t, shop)
		const bad = 4
		errs := make([]error, 9)
		var running sync.WaitGroup
		for i := range errs {
			c := toy.Write(toy.Draft{Name: web.Name(name)})
			if i == bad {
				c.Decide = func(tx *journal.Tx) (toy.Note, error) { return toy.Note{}, decide(tx) }
			}
			running.Go(func() { _, errs[i] = request(shop, c) })
		}
		time.Sleep(20 * time.Millisecond) // lets them queue; one that is late only makes the test easier
		release()
		running.Wait()
		for i, err := range errs {
			require.Equal(t, i == bad, err != nil, "beside one that %s, command %d got %v", name, i, err)
		}
		shop.Get(toy.Path + "/" + url.PathEscape(name)).Has(M{"writes": len(errs) - 1})
	}
	shop.Get("/v1/notes/events?stream=ghost").Has(M{"items.#": 0})
}

func TestSmallStepsBackAreHiddenAndJumpsAreNotCarriedForward(t *testing.T) {
	shop := start(t)
	noon, lastID := shop.Clock.Now().Std(), ""
	for i, step := range []struct{ clock, event time.Duration }{
		{0, 0}, {-2 * time.Second, 0}, {time.Second, time.Second}, {8760 * time.Hour, 8760 * time.Hour}, {time.Minute, time.Minute},
	} {
		shop.Clock.Set(noon.Add(step.clock))
		minted := shop.Post(toy.Path, M{"name": "a"}).Is(201).Str("id")
		shop.Get(fmt.Sprint("/v1/notes/events?after=", i)).Has(M{"items.0.at": noon.Add(step.event)})
		require.Greater(t, minted, lastID)
		lastID = minted
	}
}

func TestAwkwardTextIsKeptByteForByte(t *testing.T) {
	shop := start(t)
	names := []string{
		"abc", "ABC", "ábc", "a\u0301bc", "abc ", " abc", "🔔", "🔕", "秒杀", "007", "7", "7.0", "null",
		`it's`, `"q"`, `back\`, `\'`, `\\`, `\u0000`, `\0`, `?`, `?0`, `?TableName`, `$1`, `%`, `_`, `a/b`, `{a,b}`, `--`, `/*`,
	}
	for writes := 1; writes <= 2; writes++ {
		for _, name := range names {
			shop.Keyed(fmt.Sprintf("%x-%d", name, writes)).Post(toy.Path, M{"name": name, "text": name + "\r\n\t\x1a"}).Is(201).Has(M{"writes": writes})
		}
		shop.Rebuild()
	}
	for _, name := range names {
		want := M{"name": name, "text": name + "\r\n\t\x1a", "writes": 2}
		shop.Get(toy.Path + "/" + url.PathEscape(name)).Is(200).Has(want)
		shop.Keyed(fmt.Sprintf("%x-2", name)).Post(toy.Path, M{"name": name, "text": want["text"]}).Is(201).Has(want)
		shop.Get("/v1/notes/events?stream=" + url.QueryEscape(name)).Has(M{"items.#": 2, "items.1.stream": name, "items.1.data.text": want["text"]})
	}
}
