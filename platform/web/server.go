package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/rs/cors"
	"golang.org/x/net/netutil"
)

const (
	// Callers beyond this wait in the kernel's queue.
	maxConnections = 20_000
	maxHeaderBytes = 32 << 10
	headerTimeout  = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	// RequestTimeout bounds the reading of a request, and the writing of its reply.
	// A handler that streams moves its own deadlines as it makes progress.
	RequestTimeout = time.Minute
	drainTimeout   = 20 * time.Second
)

// Serve answers requests until ctx ends, and then finishes those that it has accepted.
func (a *API) Serve(ctx context.Context, listener net.Listener) error {
	var handler http.Handler = a.mux
	if len(a.cfg.CORSOrigins) > 0 {
		handler = cors.New(cors.Options{
			AllowedOrigins: a.cfg.CORSOrigins,
			AllowedMethods: []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
			AllowedHeaders: []string{"Authorization", "Content-Type", "If-None-Match", "Last-Event-ID", keyHeader, positionHeader},
			ExposedHeaders: []string{"ETag", "Retry-After", positionHeader},
			MaxAge:         3600,
		}).Handler(handler)
	}
	server := &http.Server{
		Handler:           handler,
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       RequestTimeout,
		WriteTimeout:      RequestTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(listener, maxConnections)) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	close(a.closing)
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	a.log.Warn("closing connections that did not finish in time")
	return server.Close()
}
