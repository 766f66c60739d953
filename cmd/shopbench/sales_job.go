package main

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/internal/load"
)

// saleSet is the sales that requests take in turn.
type saleSet struct {
	prefix string
	sales  int
	queued []string // each request's reservation
}

func (s saleStep) job(connections int) load.Job {
	check := expect(s.status, "")
	return load.Job{
		Connections: connections, Count: s.count,
		Build: func(n int, r *load.Request) {
			fill := func(text string) string {
				text = strings.ReplaceAll(text, "{sale}", fmt.Sprint(s.prefix, "-", n%s.sales))
				text = strings.ReplaceAll(text, "{rid}", s.queued[n%len(s.queued)])
				return strings.ReplaceAll(text, "{user}", string(appendBuyer(nil, n)))
			}
			r.Method, r.Path, r.Body = s.method, append(r.Path, "/v1/seckill/sales"+fill(s.path)...), append(r.Body, fill(s.body)...)
		},
		Check: func(n, status int, body []byte) error {
			if status == http.StatusAccepted {
				s.queued[n] = gjson.GetBytes(body, "id").String()
			}
			return check(n, status, body)
		},
	}
}
