package clock

import (
	"context"
	"time"
)

// Pause waits in real time, or until ctx ends. It returns ctx's error.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
