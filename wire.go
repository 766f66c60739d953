//go:build wireinject

package shopbell

import (
	"context"
	"log/slog"

	"github.com/google/wire"

	"github.com/shopbell/shopbell/modules/inbox"
	"github.com/shopbell/shopbell/modules/notification"
	"github.com/shopbell/shopbell/modules/ordering"
	"github.com/shopbell/shopbell/modules/seckill"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/host"
)

// Modules lists the product's modules.
func Modules(cfg Config) []host.Module {
	return []host.Module{
		seckill.New(cfg.Seckill),
		ordering.New(),
		notification.New(cfg.Notification),
		inbox.New(),
	}
}

func assemble(context.Context, Config, clock.Clock, *slog.Logger) (*host.Service, func(), error) {
	panic(wire.Build(wire.FieldsOf(new(Config), "Platform"), Modules, host.Providers))
}

// Attach gives a tool beside the server the journals as they are stored.
func Attach(context.Context, Config, clock.Clock, *slog.Logger) (*host.Storage, func(), error) {
	panic(wire.Build(wire.FieldsOf(new(Config), "Platform"), Modules, host.ToolProviders))
}

// AttachNew is Attach for an import, which may be the first to use the store.
func AttachNew(context.Context, Config, clock.Clock, *slog.Logger) (*host.Storage, func(), error) {
	panic(wire.Build(wire.FieldsOf(new(Config), "Platform"), Modules, host.ImportProviders))
}
