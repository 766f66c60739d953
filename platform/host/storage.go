package host

import (
	"context"
	"errors"
	"log/slog"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/journal"
)

// Storage is every module's journal: all that a tool beside the server needs.
type Storage struct {
	Store   *database.Store
	Modules []Module
	// Journals are in the order of Modules.
	Journals []*journal.Journal
}

// OpenStorage opens the journals. The function that it returns closes them.
func OpenStorage(ctx context.Context, modules []Module, store *database.Store, now clock.Clock, log *slog.Logger) (*Storage, func(), error) {
	if err := refuseImport(ctx, store); err != nil {
		return nil, nil, err
	}
	if err := refuseLostLogs(ctx, store, modules); err != nil {
		return nil, nil, err
	}
	s := &Storage{Modules: modules, Store: store}
	for _, m := range modules {
		db, err := store.For(m.Schema.Events.Module)
		var j *journal.Journal
		if err == nil {
			j, err = journal.Open(ctx, db, m.Schema, now, log)
		}
		if err != nil {
			s.close()
			return nil, nil, err
		}
		s.Journals = append(s.Journals, j)
	}
	// An import may have begun, and been killed, while this waited for its locks.
	if err := errors.Join(refuseImport(ctx, store), s.signRoster(ctx)); err != nil {
		s.close()
		return nil, nil, err
	}
	return s, s.close, nil
}

func (s *Storage) close() {
	for _, j := range s.Journals {
		j.Close()
	}
}

// Journal returns a module's journal, or nil.
func (s *Storage) Journal(module string) *journal.Journal {
	for _, j := range s.Journals {
		if j.Module == module {
			return j
		}
	}
	return nil
}
