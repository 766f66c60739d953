package host

import (
	"context"
	"errors"

	"github.com/shopbell/shopbell/platform/database"
)

// While this table exists, the logs hold no more than part of an import. It is
// one table for all modules, so that dropping it commits them all at once.
var importMark = database.Describe[struct{ ID int }]("shopbell_importing")

// Importing reports whether an import has begun in the store and not ended.
func Importing(ctx context.Context, store *database.Store) (bool, error) {
	db, err := store.With(ctx, database.Common, importMark.Name)
	return db != nil, err
}

// SetImporting begins or ends an import.
func SetImporting(ctx context.Context, store *database.Store, on bool) error {
	db, err := store.For(database.Common)
	if err != nil {
		return err
	} else if on {
		return db.Create(ctx, importMark)
	}
	return db.Drop(ctx, importMark.Name)
}

func refuseImport(ctx context.Context, store *database.Store) error {
	if importing, err := Importing(ctx, store); !importing {
		return err
	}
	return errors.New("an import into this store has not finished; wait for it, or run shopbell import again")
}
