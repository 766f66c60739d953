package faults

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/goccy/go-json/v2"
	"github.com/tidwall/gjson"
)

const (
	shoppers       = 24
	attemptTimeout = time.Second
	// An order that a restore has undone stays pending for as long as sales keep
	// ordering behind, so after this many attempts that answer counts as a refusal.
	maxPending = 30
	// patience is how long the shop may take to recover from anything.
	patience = 90 * time.Second
)

// crowd is the shop's clients, and the record of what they were told.
type crowd struct {
	urls []string
	key  string
	http *http.Client

	ctx     context.Context
	abort   context.CancelCauseFunc
	leaving atomic.Bool
	running sync.WaitGroup

	// latestOrder is when the newest purchase began whose order has been seen, in nanoseconds.
	latestOrder   atomic.Int64
	storeFailures atomic.Int64

	mu      sync.Mutex
	history History
}

func newCrowd(ctx context.Context, s *shop) *crowd {
	c := &crowd{key: s.replicas[0].Key, http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: shoppers}}}
	c.ctx, c.abort = context.WithCancelCause(ctx)
	for _, replica := range s.replicas {
		c.urls = append(c.urls, replica.URL)
	}
	for i := range uint64(shoppers) {
		c.running.Go(func() { c.shop(i, mathrand.New(mathrand.NewPCG(s.Seed, i+1))) })
	}
	return c
}

// finish lets every request under way get its answer.
func (c *crowd) finish() (*History, error) {
	c.leaving.Store(true)
	c.running.Wait()
	return &c.history, context.Cause(c.ctx)
}

func (c *crowd) dismiss() {
	c.abort(nil)
	c.running.Wait()
	c.http.CloseIdleConnections()
}

func (c *crowd) record(change func(*History)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.history)
}

// awaitProgress waits for a new purchase to become an order, which needs the database, Redis and two modules.
func (c *crowd) awaitProgress() error {
	since := time.Now().UnixNano()
	return c.await("orders to flow", func() bool { return c.latestOrder.Load() > since })
}

func (c *crowd) await(what string, done func() bool) error {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if c.ctx.Err() != nil {
			return context.Cause(c.ctx)
		} else if time.Now().After(deadline) {
			return fmt.Errorf("waited %s for %s", patience, what)
		}
	}
	return nil
}

type object = map[string]any

// request is sent again, with one key and to any replica, until it has a definite answer.
type request struct {
	path string
	// body makes it a POST.
	body object
	// position is from an earlier answer, which this must reflect.
	position string
	// replica is the only one to ask, if set.
	replica string
}

type answer struct {
	gjson.Result
	status   int
	position string
	Attempt
}

func (a answer) ok() bool { return a.status/100 == 2 }

// send returns the zero answer if the run has ended. It ends the run itself at a 500 or a shop that never answers.
func (c *crowd) send(r request) answer {
	key := rand.Text()
	for n, deadline := 0, time.Now().Add(patience); c.ctx.Err() == nil; n++ {
		sent := time.Now()
		// Attempts grow longer, so that a slow machine gets there too.
		a, err := c.attempt(r, key, attemptTimeout*time.Duration(1+n/4))
		a.Attempt = Attempt{Span{sent, time.Now()}, n > 0}
		switch {
		case err != nil:
		case a.Get("code").Str == "order_pending" && n >= maxPending:
			return a
		case a.status == http.StatusServiceUnavailable || a.status == http.StatusTooManyRequests:
			if err = errors.New(a.Raw); a.Get("code").Str == "store_unavailable" {
				c.storeFailures.Add(1)
			}
		case a.ok() || a.status == http.StatusNotFound || a.status == http.StatusConflict:
			return a
		default:
			c.abort(fmt.Errorf("%s answered %d: %s", r.path, a.status, a.Raw))
		}
		if time.Now().After(deadline) {
			c.abort(fmt.Errorf("%s had no answer for %s: %w", r.path, patience, err))
		}
		time.Sleep(time.Duration(min(n+1, 10)) * 10 * time.Millisecond)
	}
	return answer{}
}

func (c *crowd) attempt(r request, key string, timeout time.Duration) (a answer, err error) {
	ctx, cancel := context.WithTimeout(c.ctx, timeout)
	defer cancel()
	if r.replica == "" {
		r.replica = c.urls[mathrand.IntN(len(c.urls))]
	}
	method, body := http.MethodGet, &bytes.Buffer{}
	if r.body != nil {
		method, err = http.MethodPost, json.MarshalWrite(body, r.body)
	}
	req, newErr := http.NewRequestWithContext(ctx, method, r.replica+r.path, body)
	if err := errors.Join(err, newErr); err != nil {
		return a, err
	}
	req.Header.Set("Authorization", "Bearer "+c.key)
	if r.body != nil {
		req.GetBody = nil // or net/http would retry by itself, unseen
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Idempotency-Key", key)
	} else if r.position != "" {
		req.Header.Set("Shopbell-Position", r.position)
	}
	response, err := c.http.Do(req)
	if err != nil {
		return a, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return answer{Result: gjson.ParseBytes(text), status: response.StatusCode, position: response.Header.Get("Shopbell-Position")}, err
}
