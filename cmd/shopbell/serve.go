package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/platform/clock"
)

type serve struct {
	Listen string          `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Address to serve HTTP on."`
	Config shopbell.Config `embed:""`
}

func (*serve) Help() string {
	return `Examples:

	shopbell serve
	shopbell serve --config shopbell.yaml
	shopbell serve --listen :8080 --database postgres://shop@db/shop --redis redis://cache`
}

func (s *serve) Run(ctx context.Context, log *slog.Logger) error {
	listener, err := net.Listen("tcp", s.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	service, release, err := shopbell.New(ctx, s.Config, clock.System, log)
	if err != nil {
		return err
	}
	defer release()
	if service.Guard.KeyFile != "" {
		log.Info("the API key is in a file", "path", service.Guard.KeyFile)
	}
	log.Info("serving", "url", "http://"+listener.Addr().String(), "time_zone", service.Deployment.Zone)
	defer log.Info("stopped")
	return withHeapRoom(func() error { return service.Serve(ctx, listener) })
}
