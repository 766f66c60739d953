package load

import (
	"math"
	"slices"
	"time"
)

// Result is what a finished Job measured.
type Result struct {
	Started   time.Time // after connecting, just before the first request
	Elapsed   time.Duration
	Statuses  map[int]int // how many answers had each status code
	Latencies             // by the request's number
}

// Rate is answers a second.
func (r Result) Rate() float64 { return float64(len(r.Latencies)) / r.Elapsed.Seconds() }

// Latencies are how long requests took.
type Latencies []time.Duration

// Percentile is the latency that p percent of the requests did not exceed, for p from 0 to 100.
func (l Latencies) Percentile(p float64) time.Duration {
	rank := int(math.Ceil(p * float64(len(l)) / 100))
	return slices.Sorted(slices.Values(l))[max(rank, 1)-1]
}
