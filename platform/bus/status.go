package bus

import "context"

// Status is how far a consumer has come.
type Status struct {
	Name     string `json:"name" example:"ordering.seckill"`
	Module   string `json:"module"`
	Source   string `json:"source"`
	Position int64  `json:"position" doc:"The last event taken from the source's log."`
	Lag      int64  `json:"lag" doc:"Events not taken yet."`
	Parked   int64  `json:"parked"`
	Halted   string `json:"halted,omitempty" doc:"Why the consumer has stopped, if it has."`
}

// Status compares the consumer with the source's head as it was before the call.
func (c *Consumer) Status(ctx context.Context, head int64) (s Status, err error) {
	s = Status{Name: c.Name, Module: c.Owner.Module, Source: c.Source.Module}
	if reason := c.halted.Load(); reason != nil {
		s.Halted = *reason
	}
	if s.Position, err = c.Checkpoint(ctx); err != nil {
		return s, err
	}
	s.Lag = max(head-s.Position, 0)
	err = c.selectParked(c.Owner.DB).ColumnExpr("count(*)").Scan(ctx, &s.Parked)
	return s, err
}

// Behind reports whether any event committed before the call has yet to take effect.
func (c *Consumer) Behind(ctx context.Context) (bool, error) {
	head, err := c.Source.Refresh()
	if err != nil {
		return false, err
	}
	s, err := c.Status(ctx, head.Position)
	return s.Lag > 0 || s.Parked > 0, err
}
