package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/goccy/go-json/v2"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/internal/load"
)

// client talks to one server: single calls to set up and check, and load to measure.
type client struct {
	address string
	key     string
	timeout time.Duration
}

type object = map[string]any

func (c *client) get(ctx context.Context, path string) (gjson.Result, error) {
	return c.call(ctx, http.MethodGet, path, nil)
}

// call sends body, if any, as JSON. Any answer but a success is an error.
func (c *client) call(ctx context.Context, method, path string, body any) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var payload bytes.Buffer
	if body != nil {
		if err := json.MarshalWrite(&payload, body); err != nil {
			return gjson.Result{}, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://"+c.address+path, &payload)
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header.Set("Authorization", "Bearer "+c.key)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return gjson.ParseBytes(answer), err
}

// each visits every item of a list, whose path already has a query.
func (c *client) each(ctx context.Context, path string, visit func(item gjson.Result)) error {
	for cursor := ""; ; {
		page, err := c.get(ctx, path+"&limit=1000"+cursor)
		if err != nil {
			return err
		}
		for _, item := range page.Get("items").Array() {
			visit(item)
		}
		next := page.Get("next_cursor").String()
		if next == "" {
			return nil
		}
		cursor = "&cursor=" + url.QueryEscape(next)
	}
}

// settle waits until every effect of what the server has accepted exists.
func (c *client) settle(ctx context.Context) error { return c.settleSince(ctx, time.Now()) }

// settleSince ends a span that began earlier. Asking costs the server time, so it asks only
// often enough to get the span right to a hundredth, or to 2 ms.
func (c *client) settleSince(ctx context.Context, began time.Time) error {
	for deadline := time.Now().Add(c.timeout); ; time.Sleep(max(time.Since(began)/100, 2*time.Millisecond)) {
		status, err := c.get(ctx, "/v1/status")
		if err != nil || status.Get("settled").Bool() {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("not settled after %s: %s", c.timeout, status.Raw)
		}
	}
}

// load runs job against the server, adding the key and the content type to each request.
func (c *client) load(ctx context.Context, job load.Job) (load.Result, error) {
	header := "Authorization: Bearer " + c.key + "\r\nContent-Type: application/json\r\n"
	build := job.Build
	job.Address, job.Timeout = c.address, c.timeout
	job.Build = func(n int, r *load.Request) {
		r.Header = append(r.Header, header...)
		build(n, r)
	}
	return load.Run(ctx, job)
}

// expect is a check that each answer has this status and contains text.
func expect(status int, text string) func(int, int, []byte) error {
	wanted := []byte(text)
	return func(_, got int, body []byte) error {
		if got != status || !bytes.Contains(body, wanted) {
			return fmt.Errorf("want %d with %s, got %d: %.500s", status, text, got, body)
		}
		return nil
	}
}
