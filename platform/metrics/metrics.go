// Package metrics declares what the platform measures, for Prometheus.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var seconds = []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10}

// The platform's metrics. Labels come from the source code, so their number is bounded.
var (
	Requests      = Counter("http_requests_total", "Requests answered.", "route", "status", "code")
	RequestTime   = histogram("http_request_seconds", "Time to answer a request.", seconds, "route")
	Events        = Counter("events_total", "Events that this process appended.", "module")
	BatchSize     = histogram("batch_commands", "Commands in one commit.", prometheus.ExponentialBuckets(1, 4, 7), "module")
	CommitTime    = histogram("commit_seconds", "Time from asking for the head to the end of the commit.", seconds, "module")
	QueueDepth    = promauto.NewGaugeVec(prometheus.GaugeOpts{Name: "shopbell_queue_depth", Help: "Commands waiting when the last batch ended."}, []string{"module"})
	Consumed      = Counter("consumed_events_total", "Events that consumers took, from a page or from the log.", "consumer", "from")
	TimerLateness = histogram("timer_lateness_seconds", "Time from a deadline to its firing.", seconds, "timer")
	Reads         = Counter("read_model_reads_total", "Read-model reads, by what served them: memory, redis or sql.", "model", "from")
)

// Counter declares a counter named shopbell_NAME.
func Counter(name, help string, labels ...string) *prometheus.CounterVec {
	return promauto.NewCounterVec(prometheus.CounterOpts{Name: "shopbell_" + name, Help: help}, labels)
}

func histogram(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
	return promauto.NewHistogramVec(prometheus.HistogramOpts{Name: "shopbell_" + name, Help: help, Buckets: buckets}, labels)
}
