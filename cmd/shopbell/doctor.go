package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/shopbell/shopbell/audit"
	"github.com/shopbell/shopbell/platform/doctor"
	"github.com/shopbell/shopbell/platform/host"
)

type doctorCommand struct {
	JSON  bool       `help:"Print JSON Lines."`
	Store storeFlags `embed:""`
}

func (*doctorCommand) Help() string {
	return `It changes nothing, and exits with 1 if it finds a problem. Warnings alone give 0.

Examples:

	shopbell doctor
	shopbell doctor --database postgres://shop@db/shop --redis redis://cache`
}

func (d *doctorCommand) Run(ctx context.Context, log *slog.Logger) error {
	return withStorage(ctx, d.Store.config(), log, func(s *host.Storage) (err error) {
		problems := 0
		doctor.Examine(ctx, s, d.Store.Redis, audit.Books, func(f doctor.Finding) {
			if f.Detail = oneSafeLine(f.Detail); f.Level == doctor.Problem {
				problems++
			}
			if d.JSON {
				err = errors.Join(err, printJSON(os.Stdout, f))
				return
			}
			if fmt.Printf("%-8s %-11s %s\n", f.Level, f.Check, f.Detail); f.Advice != "" {
				fmt.Printf("%20s %s\n", "", f.Advice)
			}
		})
		if err = errors.Join(err, ctx.Err()); err == nil && problems > 0 {
			return finding{fmt.Errorf("problems found: %d", problems)}
		}
		return err
	})
}
