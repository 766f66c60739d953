package shopbell

import (
	"context"
	"log/slog"

	"github.com/shopbell/shopbell/console"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/host"
)

// New assembles a replica, with its console. The function that it returns releases it.
func New(ctx context.Context, cfg Config, now clock.Clock, log *slog.Logger) (*host.Service, func(), error) {
	service, release, err := assemble(ctx, cfg, now, log)
	if err != nil {
		return nil, nil, err
	}
	if err := console.Mount(service.API.Mux()); err != nil {
		release()
		return nil, nil, err
	}
	return service, release, nil
}
