// Package deployment remembers the few settings that all replicas must share.
package deployment

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/thlib/go-timezone-local/tzlocal"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
)

// Config holds the settings that are remembered once given.
type Config struct {
	TimeZone string `name:"time-zone" placeholder:"ZONE" help:"The shop's IANA time zone, for users who have none of their own. Remembered; at first, the machine's."`
}

// Deployment is one shop's installation, however many replicas it has.
type Deployment struct {
	// ID keeps its names in Redis apart from those of others.
	ID string
	// Secret signs what one replica issues and another checks.
	Secret string
	Zone   *time.Location
}

type row struct {
	ID                           int
	Deployment, Secret, TimeZone string
}

var table = database.Describe[row]("shopbell_settings")

// Load reads the settings, and makes them at the first start.
func Load(ctx context.Context, cfg Config, store *database.Store) (d *Deployment, err error) {
	db, err := store.For(database.Common)
	if err != nil {
		return nil, err
	}
	err = db.Exclusive(ctx, "settings", func() error {
		d, err = load(ctx, cfg, db)
		return err
	})
	return d, err
}

func load(ctx context.Context, cfg Config, db *database.DB) (*Deployment, error) {
	if err := db.Create(ctx, table); err != nil {
		return nil, err
	}
	var stored row
	err := db.NewSelect().Table(table.Name).Column("*").Scan(ctx, &stored)
	r := stored
	if errors.Is(err, sql.ErrNoRows) {
		r = row{ID: 1, Deployment: strings.ToLower(rand.Text()[:10]), Secret: rand.Text() + rand.Text(), TimeZone: machineZone()}
	} else if err != nil {
		return nil, err
	}
	r.TimeZone = cmp.Or(cfg.TimeZone, r.TimeZone)
	zone, err := clock.Zone(r.TimeZone)
	if err != nil {
		return nil, fmt.Errorf("--time-zone: %w", err)
	}
	if r != stored {
		err = db.Update(ctx, func(tx *database.Tx) error {
			return tx.Write(ctx, database.Write{Table: table, Rows: [][]any{table.Values(&r)}, Update: []string{"time_zone"}})
		})
	}
	return &Deployment{ID: r.Deployment, Secret: r.Secret, Zone: zone}, err
}

// A machine whose zone has no name, such as a bare container, is on UTC.
func machineZone() string {
	name, _ := tzlocal.RuntimeTZ()
	if _, err := clock.Zone(name); err != nil {
		return "UTC"
	}
	return name
}
