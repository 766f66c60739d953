package host

import (
	"context"
	"time"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/problem"
)

// MaxSkew keeps any two replicas within the step back that a journal hides.
const MaxSkew = 2 * clock.Second

// Skew is how far apart a clock and the database's are at the least, so a slow answer adds nothing to it.
func (s *Storage) Skew(ctx context.Context, now clock.Clock) (clock.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	before := now()
	micros, err := s.Journals[0].DB.Now(ctx)
	return max(before.Sub(clock.Time(micros)), clock.Time(micros).Sub(now())), err
}

// checkClock keeps a replica whose clock is wrong from being ready, and from closing orders early.
func (s *Storage) checkClock(ctx context.Context) error {
	skew, err := s.Skew(ctx, clock.System)
	if err == nil && skew > MaxSkew {
		return problem.Unavailable("clock_skew", "This machine's clock and the database's are %s apart; run NTP on both.", skew.Std().Round(time.Millisecond))
	}
	return err
}
