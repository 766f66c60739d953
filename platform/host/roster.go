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
	db, err := store.For("shopbell")
	if err != nil {
		return err
	}
	if found, err := db.Tables(ctx, roster.Name); len(found) == 0 {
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
		if found, err := hasLog(ctx, store, m.Schema.Events.Module); err != nil {
			return nil, err
		} else if !found {
			names = append(names, m.Schema.Events.Module)
		}
	}
	return names, nil
}

func hasLog(ctx context.Context, store *database.Store, module string) (bool, error) {
	if !store.Has(module) {
		return false, nil
	}
	db, err := store.For(module)
	if err != nil {
		return false, err
	}
	found, err := db.Tables(ctx, module+"_head")
	return len(found) > 0, err
}

func (s *Storage) signRoster(ctx context.Context) error {
	db, err := s.Store.For("shopbell")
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
