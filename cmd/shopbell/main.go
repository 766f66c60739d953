// Shopbell runs flash sales, orders, notifications and inboxes beside a shop's storefront.
//
// A command is a file with a struct of its flags and a Run method, and a line in cli.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
)

// version is set by a release build, with -ldflags "-X main.version=…".
var version string

type cli struct {
	Serve  serve         `cmd:"" help:"Run the server."`
	Demo   demoCommand   `cmd:"" help:"Run a sale with simulated buyers on a temporary folder, and serve its console."`
	Replay replay        `cmd:"" help:"Rebuild projections and read models from the log, or verify them."`
	Events events        `cmd:"" help:"List, follow and trace events, or show a past state."`
	Parked parked        `cmd:"" help:"List or retry the events that a consumer could not take."`
	Export exportCommand `cmd:"" help:"Write a consistent backup as JSON Lines."`
	Import importCommand `cmd:"" help:"Restore a backup into a store that has no events."`
	Doctor doctorCommand `cmd:"" help:"Check the database, Redis, the clocks and the books."`

	Config    string           `placeholder:"FILE" help:"A YAML or JSON file of settings, named as the flags are. Flags and variables come first."`
	LogLevel  slog.Level       `default:"info" placeholder:"LEVEL" help:"debug, info, warn or error."`
	LogFormat string           `default:"text" enum:"text,json" help:"text or json."`
	Version   kong.VersionFlag `env:"-" help:"Print the version."`
}

const description = `Flash sales, orders, notifications and inboxes, beside your storefront.

Exit codes: 0 all is well; 1 a check found something wrong; 2 the command could not be carried out; 130 it was interrupted.`

// finding is the error of a check that ran to its end, and found something wrong.
type finding struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	err := run(ctx, os.Args[1:])
	if err == nil {
		return
	}
	code := 2
	if _, found := errors.AsType[finding](err); found {
		code = 1
	} else if ctx.Err() != nil {
		code, err = 130, errors.New("interrupted")
	}
	fmt.Fprintln(os.Stderr, "shopbell:", oneSafeLine(err.Error()))
	os.Exit(code)
}

func run(ctx context.Context, args []string) error {
	var c cli
	parser := kong.Must(&c,
		kong.Name("shopbell"),
		kong.Description(description),
		kong.DefaultEnvars("SHOPBELL"),
		kong.Resolvers(&configFile{}),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": "shopbell " + buildVersion()},
		kong.BindTo(ctx, (*context.Context)(nil)))
	command, err := parser.Parse(commandFirst(parser.Model.Node, args))
	if bad, ok := errors.AsType[configError](err); ok {
		return bad
	} else if err != nil {
		return err
	}
	if err := checkStoreFlags(command); err != nil {
		return err
	}
	return command.Run(c.logger())
}

func (c *cli) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
