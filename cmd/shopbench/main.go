// Command shopbench measures the real shopbell binary, and races it against the usual Redis recipe.
// Figures go to stdout as a Markdown table, and progress to stderr.
//
// A scenario is a file with a struct of its flags and a Run method, and a line in commands.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/shopbell/shopbell/cmd/shopbench/recipe"
)

type commands struct {
	Bench bench `embed:""`

	Buy           buyScenario           `cmd:"" default:"withargs" help:"Race a flash sale against the recipe (the default)."`
	Routes        routesScenario        `cmd:"" help:"Time every route, on a new store and on a full one."`
	Rush          rushScenario          `cmd:"" help:"Run a whole sale, with payments, polls and inbox reads mixed in."`
	Steady        steadyScenario        `cmd:"" help:"Sell at a fixed rate, and show lag, memory and latency by the minute."`
	Expiry        expiryScenario        `cmd:"" help:"Time the closing of many orders that fall due together."`
	Inbox         inboxScenario         `cmd:"" help:"Time the inbox on a full store, and a broadcast to open streams."`
	Notifications notificationsScenario `cmd:"" help:"Time scheduled sends and a campaign."`
	Replay        replayScenario        `cmd:"" help:"Time the commands that work on a store: replay, export, import, doctor, events and parked."`
	Replicas      replicasScenario      `cmd:"" help:"Sell through one replica, and through three."`
	Failover      failoverScenario      `cmd:"" help:"Fail Redis over in the middle of a sale, and count the units sold."`
	Soak          soakScenario          `cmd:"" help:"Watch the embedded default's memory through a million users, then time its start."`

	Recipe recipe.Config `cmd:"" hidden:"" help:"Serve the recipe."`
}

// forgetSettings leaves every program that is measured its defaults.
func forgetSettings() {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "SHOPBELL_") {
			_ = os.Unsetenv(name) // it is set, so its name is valid
		}
	}
}

func main() {
	forgetSettings()
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	var cli commands
	command := kong.Parse(&cli,
		kong.Description("Measure Shopbell. All but the embedded stack need redis-server and their database installed."),
		kong.Vars{"scratch": scratchFolder()},
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	err := command.Run(&cli.Bench)
	cli.Bench.removeBuild()
	command.FatalIfErrorf(err)
}

// scratchFolder avoids Linux's /tmp, which is often in memory, where an fsync costs nothing.
func scratchFolder() string {
	if runtime.GOOS == "linux" {
		return "/var/tmp"
	}
	return os.TempDir()
}
