//go:build wireinject

package testkit

import (
	"context"
	"log/slog"

	"github.com/google/wire"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/host"
)

func assemble(context.Context, host.Config, []host.Module, clock.Clock, *slog.Logger) (*host.Service, func(), error) {
	panic(wire.Build(host.Providers))
}
