package deployment

import (
	"context"

	"github.com/shopbell/shopbell/platform/database"
)

// RememberedZone reads the name of the shop's time zone, and changes nothing.
// It is empty if no server has started yet.
func RememberedZone(ctx context.Context, store *database.Store) (zone string, err error) {
	db, err := store.With(ctx, database.Common, table.Name)
	if db == nil {
		return "", err
	}
	err = db.NewSelect().Table(table.Name).ColumnExpr("coalesce(max(time_zone), '')").Scan(ctx, &zone)
	return zone, err
}
