// Package points is an example of a fifth module: a point for each paid order, which its buyer can spend.
package points

import (
	"context"

	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

// Changed says that a user earned points or, if negative, spent them.
type Changed struct {
	UserID string `json:"user_id"`
	Points int    `json:"points"`
}

// Stream implements event.Fact.
func (c Changed) Stream() string { return c.UserID }

var catalog = event.NewCatalog("points", event.TypeOf[Changed]("points.changed", 1))

type account struct {
	UserID  string `json:"user_id"`
	Balance int    `json:"balance"`
}

type accountRow struct{ UserID string }

var accounts = journal.NewTable[string]("points_accounts", func(a *account) accountRow { return accountRow{a.UserID} })

func project(tx *journal.Tx, e *event.Event) {
	if c, ok := e.Fact.(Changed); ok {
		accounts.Upsert(tx, c.UserID, func(a *account) { a.UserID, a.Balance = c.UserID, a.Balance+c.Points })
	}
}

func earn(paid ordering.Paid) journal.Effect {
	return journal.Effect{Decide: func(tx *journal.Tx) error {
		tx.Emit(Changed{UserID: paid.UserID, Points: 1})
		return nil
	}}
}

func spend(user string, points int) journal.Command[account] {
	return journal.Command[account]{
		Want: func(tx *journal.Tx) { accounts.Want(tx, user) },
		Decide: func(tx *journal.Tx) (account, error) {
			if a := accounts.Get(tx, user); a == nil || a.Balance < points {
				return account{}, problem.Conflict("too_few_points", "The user has fewer points than that.")
			}
			tx.Emit(Changed{UserID: user, Points: -points})
			return *accounts.Get(tx, user), nil
		},
	}
}

type spendInput struct {
	User string `path:"user"`
	Body struct {
		Points int `json:"points" minimum:"1"`
	}
}

// New declares the module.
func New() host.Module {
	return host.Module{
		Schema: journal.Schema{Version: 1, Events: catalog, Tables: []journal.Projection{accounts}, Project: project},
		Mount: func(h *host.Host) error {
			web.Handle(h.Routes, "POST /users/{user}/spend", "Spend points", func(ctx context.Context, in *spendInput) (account, error) {
				return journal.Do(ctx, h.Journal, spend(in.User, in.Body.Points))
			})
			h.React(ordering.Catalog, bus.FromBeginning, bus.On(earn))
			return nil
		},
	}
}
