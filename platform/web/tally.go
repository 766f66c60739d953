package web

import (
	"strconv"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/shopbell/shopbell/platform/metrics"
)

type outcome struct {
	status int
	code   string
}

// tally counts one route's answers. It keeps the last counter at hand, since finding one costs more than many a handler.
type tally struct {
	pattern string
	last    atomic.Pointer[counter]
}

type counter struct {
	outcome
	prometheus.Counter
}

func (t *tally) count(o outcome) {
	c := t.last.Load()
	if c == nil || c.outcome != o {
		c = &counter{o, metrics.Requests.WithLabelValues(t.pattern, strconv.Itoa(o.status), o.code)}
		t.last.Store(c)
	}
	c.Inc()
}
