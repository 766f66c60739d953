package deployment

import (
	"context"

	"github.com/shopbell/shopbell/platform/database"
)

// RememberedZone reads the name of the shop's time zone, and changes nothing.
// It is empty if no server has started yet.
func RememberedZone(ctx context.Context, store *database.Store) (zone string, err error) {
	if !store.Has("shopbell") {
		return "", nil
	}
	db, err := store.For("shopbell")
	if err != nil {
		return "", err
	}
	if found, err := db.Tables(ctx, table.Name); len(found) == 0 {
		return "", err
	}
	err = db.NewSelect().Table(table.Name).ColumnExpr("coalesce(max(time_zone), '')").Scan(ctx, &zone)
	return zone, err
}
