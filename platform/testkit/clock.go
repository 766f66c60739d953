package testkit

import (
	"sync/atomic"
	"time"

	"github.com/shopbell/shopbell/platform/clock"
)

// Clock stands still until a test moves it.
type Clock struct{ now atomic.Int64 }

// NewClock starts at noon UTC on Monday 3 June 2030.
func NewClock() *Clock {
	c := &Clock{}
	c.Set(time.Date(2030, time.June, 3, 12, 0, 0, 0, time.UTC))
	return c
}

// Now is a clock.Clock.
func (c *Clock) Now() clock.Time { return clock.Time(c.now.Load()) }

// In returns the time d from now.
func (c *Clock) In(d time.Duration) clock.Time { return c.Now().Add(clock.Duration(d.Microseconds())) }

// Set moves the clock to t.
func (c *Clock) Set(t time.Time) { c.now.Store(t.UnixMicro()) }

// Advance moves the clock by d.
func (c *Clock) Advance(d time.Duration) { c.now.Add(d.Microseconds()) }
