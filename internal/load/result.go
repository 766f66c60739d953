package load

import (
	"math"
	"time"
)

// Result is what a finished Job measured.
type Result struct {
	Started  time.Time // after connecting, just before the first request
	Elapsed  time.Duration
	Statuses map[int]int // how many answers had each status code

	latencies []time.Duration // sorted
}

// Rate is answers a second.
func (r Result) Rate() float64 { return float64(len(r.latencies)) / r.Elapsed.Seconds() }

// Percentile is the latency that p percent of the requests did not exceed, for p from 0 to 100.
func (r Result) Percentile(p float64) time.Duration {
	rank := int(math.Ceil(p * float64(len(r.latencies)) / 100))
	return r.latencies[max(rank, 1)-1]
}
