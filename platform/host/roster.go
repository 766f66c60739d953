package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shopbell/shopbell/platform/database"
)

// roster lists the modules whose logs the store has had. It tells a log that
// was lost, which a start must not quietly make anew, from that of a new module.
var roster = database.Describe[struct{ Module string }]("shopbell_modules")

func refuseLostLogs(ctx context.Context, store *database.Store, modules []Module) error {
	db, err := store.With(ctx, database.Common, roster.Name)
	if db == nil {
		return err
	}
	var known []string
	if err := db.NewSelect().Table(roster.Name).Column("module").Scan(ctx, &known); err != nil {
		return err
	}
	absent, err := withoutLogs(ctx, store, modules)
	if lost := slices.DeleteFunc(absent, func(name string) bool { return !slices.Contains(known, name) }); len(lost) > 0 {
		return lostLogs(store, lost)
	}
	return err
}

func lostLogs(store *database.Store, lost []string) error {
	return fmt.Errorf("%s has no log of %s; if it had one, import your last export into an empty store", store, strings.Join(lost, ", "))
}

func withoutLogs(ctx context.Context, store *database.Store, modules []Module) (names []string, err error) {
	for _, m := range modules {
		name := m.Schema.Events.Module
		if db, err := store.With(ctx, name, name+"_head"); err != nil {
			return nil, err
		} else if db == nil {
			names = append(names, name)
		}
	}
	return names, nil
}

func (s *Storage) signRoster(ctx context.Context) error {
	db, err := s.Store.For(database.Common)
	if err != nil {
		return err
	}
	write := database.Write{Table: roster, Update: []string{"module"}}
	for _, j := range s.Journals {
		write.Rows = append(write.Rows, []any{j.Module})
	}
	return db.Exclusive(ctx, "settings", func() error {
		if err := db.Create(ctx, roster); err != nil {
			return err
		}
		return db.Update(ctx, func(tx *database.Tx) error { return tx.Write(ctx, write) })
	})
}
