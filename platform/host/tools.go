package host

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/google/wire"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/journal"
)

// These build a Storage that has no writers, for a tool beside the server.
var (
	ToolProviders   = wire.NewSet(wire.FieldsOf(new(Config), "Database"), database.Open, Attach)
	ImportProviders = wire.NewSet(wire.FieldsOf(new(Config), "Database"), database.Open, AttachNew)
)

// Attach finds the journals of a store that is in use, and makes and changes nothing.
func Attach(ctx context.Context, modules []Module, store *database.Store, now clock.Clock, log *slog.Logger) (*Storage, error) {
	lost, err := withoutLogs(ctx, store, modules)
	if err != nil {
		return nil, err
	}
	if len(lost) == len(modules) {
		return nil, fmt.Errorf("%s holds no Shopbell store; give the server's --data-dir or --database", store)
	} else if len(lost) > 0 {
		return nil, lostLogs(store, lost)
	}
	if err := refuseImport(ctx, store); err != nil {
		return nil, err
	}
	s, err := AttachNew(ctx, modules, store, now, log)
	if err != nil {
		return nil, err
	}
	for _, j := range s.Journals {
		if _, err := j.Condition(ctx); err != nil {
			return nil, fmt.Errorf("%s: %w", j.Module, err)
		}
	}
	return s, nil
}

// AttachNew is Attach for a store in any state, or none.
func AttachNew(ctx context.Context, modules []Module, store *database.Store, now clock.Clock, log *slog.Logger) (*Storage, error) {
	s := &Storage{Modules: modules, Store: store}
	for _, m := range modules {
		db, err := store.For(m.Schema.Events.Module)
		if err == nil {
			err = db.Frugal(ctx)
		}
		if err != nil {
			return nil, err
		}
		s.Journals = append(s.Journals, journal.Attach(db, m.Schema, now, log))
	}
	return s, nil
}

// Choose returns the journals of the named modules, or with no names, all.
func (s *Storage) Choose(names ...string) (chosen []*journal.Journal, err error) {
	var known []string
	for _, j := range s.Journals {
		known = append(known, j.Module)
		if len(names) == 0 || slices.Contains(names, j.Module) {
			chosen = append(chosen, j)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown module %q; the modules are %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}
