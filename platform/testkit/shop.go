// Package testkit runs modules as a real server for a test: a database of its
// own, Redis, HTTP on loopback, and a clock that the test moves.
//
// The stack is SQLite and the embedded Redis, unless SHOPBELL_TEST_DATABASE or
// SHOPBELL_TEST_REDIS holds the URL of a server.
package testkit

import (
	"context"
	"log/slog"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
)

// Key is every test shop's admin key.
const Key = "test-admin-key"

// Shop is one running replica.
type Shop struct {
	*Client
	Clock *Clock
	// Config is read at each start.
	Config  host.Config
	Service *host.Service

	t       testing.TB
	modules []host.Module
	stop    func()
}

// Start runs modules on a new store until the test ends.
func Start(t testing.TB, modules ...host.Module) *Shop {
	s := New(t, modules...)
	s.Start()
	return s
}

// New is Start without the start, for a test that first changes Config or the Clock.
func New(t testing.TB, modules ...host.Module) *Shop {
	s := &Shop{t: t, modules: modules, Clock: NewClock(), stop: func() {}}
	s.Config.Database = NewDatabase(t)
	s.Config.Redis.URL = os.Getenv("SHOPBELL_TEST_REDIS")
	s.Config.Deployment.TimeZone = "UTC"
	s.Config.Access.APIKey = Key
	t.Cleanup(s.Stop)
	return s
}

// Replica starts another process's worth of the same shop, on the same store and clock.
func (s *Shop) Replica() *Shop {
	r := &Shop{t: s.t, modules: s.modules, Clock: s.Clock, Config: s.Config, stop: func() {}}
	s.t.Cleanup(r.Stop)
	r.Start()
	return r
}

// Start starts a shop that is stopped.
func (s *Shop) Start() {
	s.t.Helper()
	require.NoError(s.t, s.TryStart())
}

// TryStart is Start for a test that expects a refusal.
func (s *Shop) TryStart() error {
	log := slog.New(slog.NewTextHandler(s.t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	service, release, err := assemble(context.Background(), s.Config, s.modules, s.Clock.Now, log)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(s.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- service.Serve(ctx, listener) }()
	s.Service, s.Client = service, NewClient(s.t, "http://"+listener.Addr().String(), Key)
	s.stop = sync.OnceFunc(func() {
		s.HTTP.CloseIdleConnections()
		cancel()
		defer release()
		require.NoError(s.t, <-served)
	})
	s.Get("/readyz").Is(200)
	return nil
}

// Stop stops the shop and keeps its store.
func (s *Shop) Stop() { s.stop() }

// Restart stops and starts the shop, with other modules if any are given.
func (s *Shop) Restart(modules ...host.Module) {
	s.Stop()
	if modules != nil {
		s.modules = modules
	}
	s.Start()
}

// Settle waits until every due deadline has fired and every event has taken effect.
func (s *Shop) Settle() {
	s.t.Helper()
	for before := ""; ; {
		for _, timer := range s.Service.Timers {
			_, err := timer.FireDue(s.t.Context())
			require.NoError(s.t, err)
		}
		heads := s.AwaitSettled().Get("heads|@pretty:{\"sortKeys\":true}").Raw
		if heads == before {
			return
		}
		before = heads
	}
}

// Advance moves the clock on, and settles.
func (s *Shop) Advance(d time.Duration) {
	s.t.Helper()
	s.Clock.Advance(d)
	s.Settle()
}

// Stub stands in for a module whose events the one under test reacts to.
func Stub(events *event.Catalog) host.Module {
	return host.Module{
		Schema: journal.Schema{Events: events, Project: func(*journal.Tx, *event.Event) {}},
		Mount:  func(*host.Host) error { return nil },
	}
}

// Publish appends facts to a module's log, usually a Stub's. It does not settle.
func (s *Shop) Publish(events *event.Catalog, facts ...event.Fact) {
	s.t.Helper()
	require.NoError(s.t, s.Service.Journal(events.Module).Apply(journal.Effect{Decide: func(tx *journal.Tx) error {
		tx.Emit(facts...)
		return nil
	}}, len(facts)))
}

// Facts returns the facts of type F in a module's log, oldest first.
func Facts[F event.Fact](s *Shop, events *event.Catalog) (facts []F) {
	s.t.Helper()
	for after := int64(0); ; {
		page, err := s.Service.Journal(events.Module).ReadFacts(s.t.Context(), journal.Filter{After: after, Limit: 1000})
		require.NoError(s.t, err)
		if len(page) == 0 {
			return facts
		}
		for _, e := range page {
			if fact, ok := e.Fact.(F); ok {
				facts = append(facts, fact)
			}
			after = e.Position
		}
	}
}

// Rebuild replaces every module's tables with ones replayed from its log.
func (s *Shop) Rebuild() {
	s.t.Helper()
	for _, j := range s.Service.Journals {
		require.NoError(s.t, j.Rebuild(s.t.Context()))
		_, err := j.Refresh()
		require.NoError(s.t, err)
	}
}
