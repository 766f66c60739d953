// Shopbell runs flash sales, orders, notifications and inboxes beside a shop's storefront.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type cli struct {
	Serve serve `cmd:"" help:"Run the server."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	command := kong.Parse(&cli{},
		kong.Name("shopbell"),
		kong.Description("Flash sales, orders, notifications and inboxes, beside your storefront."),
		kong.DefaultEnvars("SHOPBELL"),
		kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}
