package database

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// Swap names a built table and the live one that it replaces.
type Swap struct{ Built, Live string }

// Swap lets finish write the last rows of the built tables, and puts those in
// the place of the live ones, all at once. The locks that tx
// holds are kept throughout.
func (tx *Tx) Swap(ctx context.Context, finish func(*Tx) error, pairs []Swap) error {
	return tx.db.dialect.swap(ctx, tx, finish, pairs)
}

// swapInTx serves the databases whose DDL is transactional.
func swapInTx(ctx context.Context, tx *Tx, finish func(*Tx) error, pairs []Swap) error {
	if err := finish(tx); err != nil {
		return err
	}
	for _, p := range slices.SortedFunc(slices.Values(pairs), func(a, b Swap) int { return cmp.Compare(a.Live, b.Live) }) {
		err := execAll(ctx, tx, fmt.Sprintf(`DROP TABLE IF EXISTS %q`, p.Live), fmt.Sprintf(`ALTER TABLE %q RENAME TO %q`, p.Built, p.Live))
		if err != nil {
			return err
		}
	}
	return nil
}
