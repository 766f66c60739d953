package host

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/common/expfmt"

	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/web"
)

const scrapeTimeout = 3 * time.Second

func (s *Service) mountMetrics(r *web.Routes) {
	web.HandleRaw(r, "GET /metrics", "Get metrics", s.metrics, web.Allow(access.Admin|access.Read),
		web.Doc("In Prometheus's text format. It needs an API key."))
}

func (s *Service) metrics(ctx context.Context, _ *struct{}) (*web.Streamed, error) {
	families, err := prometheus.Gatherers{prometheus.DefaultGatherer, s.standing(ctx)}.Gather()
	if err != nil {
		return nil, err
	}
	format := expfmt.NewFormat(expfmt.TypeTextPlain)
	return web.Stream(map[string]string{"Content-Type": string(format)}, func(_ context.Context, w *web.Writer) error {
		encoder := expfmt.NewEncoder(w, format)
		for _, family := range families {
			if err := encoder.Encode(family); err != nil {
				return err
			}
		}
		return nil
	}), nil
}

// standing reads the positions of logs and consumers at each scrape, so requests pay nothing for it.
func (s *Service) standing(ctx context.Context) prometheus.Gatherer {
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	registry := prometheus.NewRegistry()
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Name: "shopbell_" + name, Help: help}, labels)
	}
	up := gauge("database_up", "1 if the database answered this scrape.").WithLabelValues()
	status, err := s.Status(ctx)
	if err != nil {
		return registry
	}
	heads := gauge("log_head", "The last position of a module's log.", "module")
	for module, position := range status.Heads {
		heads.WithLabelValues(module).Set(float64(position))
	}
	lag := gauge("consumer_lag", "Events that a consumer has not taken yet.", "consumer")
	parked := gauge("consumer_parked", "Events that a consumer has parked.", "consumer")
	halted := gauge("consumer_halted", "1 if a consumer has stopped on this replica.", "consumer")
	for _, c := range status.Consumers {
		lag.WithLabelValues(c.Name).Set(float64(c.Lag))
		parked.WithLabelValues(c.Name).Set(float64(c.Parked))
		halted.WithLabelValues(c.Name).Set(float64(min(len(c.Halted), 1)))
	}
	hooks := gauge("event_webhook_lag", "Events of a module's log that a subscription has not passed yet.", "subscription", "module")
	if s.hooks.Lags(ctx, func(name, module string, lag int64) { hooks.WithLabelValues(name, module).Set(float64(lag)) }) == nil {
		up.Set(1)
	}
	return registry
}
