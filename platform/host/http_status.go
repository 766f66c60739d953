package host

import (
	"context"
	"maps"

	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

// Status is where every log and consumer stands.
type Status struct {
	Settled   bool             `json:"settled" doc:"Every committed event has been handled by every module, nothing is parked, and no head moved meanwhile."`
	Heads     map[string]int64 `json:"heads" doc:"The last position of each module's log."`
	Consumers []bus.Status     `json:"consumers"`
	TimeZone  string           `json:"time_zone"`
}

type health struct {
	Status string `json:"status" enum:"ok"`
}

func (s *Service) mountStatus(r *web.Routes) {
	web.Handle(r, "GET /healthz", "Check liveness", func(context.Context, *struct{}) (health, error) { return health{"ok"}, nil })
	web.Handle(r, "GET /readyz", "Check readiness", s.ready, web.Doc("Needs the database, and a clock within 2 s of its clock. It does not need Redis, without which commands and reads go on."))
	web.Handle(r, "GET /v1/status", "Get status", func(ctx context.Context, _ *struct{}) (Status, error) { return s.Status(ctx) })
}

func (s *Service) ready(ctx context.Context, _ *struct{}) (health, error) {
	_, err := s.heads()
	if err == nil {
		err = s.checkClock(ctx)
	}
	if err != nil && problem.Of(err) == nil {
		err = problem.Unavailable("not_ready", "The database is not answering.")
	}
	return health{"ok"}, err
}

func (s *Service) heads() (map[string]int64, error) {
	heads := map[string]int64{}
	for _, j := range s.Journals {
		mark, err := j.Refresh()
		if err != nil {
			return nil, err
		}
		heads[j.Module] = mark.Position
	}
	return heads, nil
}

// Status reads the heads on both sides of the checkpoints: the modules form a
// cycle, so one that looked done may have been given more meanwhile.
func (s *Service) Status(ctx context.Context) (status Status, err error) {
	status = Status{Settled: true, TimeZone: s.Deployment.Zone.String()}
	if status.Heads, err = s.heads(); err != nil {
		return status, err
	}
	for _, c := range s.Bus.Consumers() {
		progress, err := c.Status(ctx, status.Heads[c.Source.Module])
		if err != nil {
			return status, err
		}
		status.Consumers = append(status.Consumers, progress)
		status.Settled = status.Settled && progress.Lag == 0 && progress.Parked == 0
	}
	after, err := s.heads()
	status.Settled = status.Settled && maps.Equal(status.Heads, after)
	return status, err
}
