package host

import (
	"context"
	"strings"

	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

type parkedInput struct {
	Consumer string `query:"consumer" doc:"Such as ordering.seckill; all if not given."`
}

type parkedList struct {
	Items []journal.Parked `json:"items" doc:"Oldest first for each consumer, which parks at most 1,000."`
}

// Retried is the outcome of a retry.
type Retried struct {
	Taken  int              `json:"taken" doc:"How many events took effect."`
	Parked []journal.Parked `json:"parked" doc:"Those that are still parked, with their latest errors."`
}

func (s *Service) mountParked(r *web.Routes) {
	web.Handle(r, "GET /v1/parked", "List parked events", func(ctx context.Context, in *parkedInput) (list parkedList, err error) {
		consumers, err := s.consumers(in.Consumer)
		if err == nil {
			list.Items, err = parked(ctx, consumers)
		}
		return list, err
	}, web.Doc("Events that a consumer could not take. Refuses with `consumer_not_found`."))
	web.Handle(r, "POST /v1/parked/retry", "Retry parked events", func(ctx context.Context, in *parkedInput) (Retried, error) {
		return s.RetryParked(ctx, in.Consumer)
	}, web.Doc("Hands them to their consumers again, in order. Each takes effect at most once, however often this is called. Refuses with `consumer_not_found`."))
}

// RetryParked retries the parked events of one consumer or, with no name, of all.
func (s *Service) RetryParked(ctx context.Context, consumer string) (r Retried, err error) {
	consumers, err := s.consumers(consumer)
	if err != nil {
		return r, err
	}
	for _, c := range consumers {
		taken, err := c.Retry(ctx)
		if r.Taken += taken; err != nil {
			return r, err
		}
	}
	r.Parked, err = parked(ctx, consumers)
	return r, err
}

func parked(ctx context.Context, consumers []*bus.Consumer) (all []journal.Parked, err error) {
	for _, c := range consumers {
		own, err := c.Parked(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, own...)
	}
	return all, nil
}

func (s *Service) consumers(name string) ([]*bus.Consumer, error) {
	if name == "" {
		return s.Bus.Consumers(), nil
	}
	var known []string
	for _, c := range s.Bus.Consumers() {
		if known = append(known, c.Name); c.Name == name {
			return []*bus.Consumer{c}, nil
		}
	}
	return nil, problem.NotFound("consumer_not_found", "There is no such consumer; they are %s.", strings.Join(known, ", "))
}
