package testkit

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json/v2"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// M is a JSON object.
type M = map[string]any

// Client calls a server, and fails the test if it cannot.
type Client struct {
	URL    string
	HTTP   *http.Client
	t      testing.TB
	header http.Header
}

// NewClient makes a client that sends a key.
func NewClient(t testing.TB, url, key string) *Client {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}, Timeout: time.Minute}
	return &Client{URL: url, HTTP: client, t: t, header: http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}}
}

// With returns a client that also sends a header, or with an empty value, does not.
func (c *Client) With(name, value string) *Client {
	with := *c
	with.header = maps.Clone(c.header)
	if with.header.Del(name); value != "" {
		with.header.Set(name, value)
	}
	return &with
}

// Keyed returns a client that sends an idempotency key.
func (c *Client) Keyed(key string) *Client { return c.With("Idempotency-Key", key) }

// Get sends a GET.
func (c *Client) Get(path string) *Reply { c.t.Helper(); return c.Do(http.MethodGet, path, nil) }

// Post sends a POST.
func (c *Client) Post(path string, body any) *Reply {
	c.t.Helper()
	return c.Do(http.MethodPost, path, body)
}

// Do sends a request. A string body goes as it is, and anything else but nil as JSON.
func (c *Client) Do(method, path string, body any) *Reply {
	c.t.Helper()
	reply, err := c.Try(method, path, body)
	require.NoError(c.t, err)
	return reply
}

// Try is Do for a server that may be down.
func (c *Client) Try(method, path string, body any) (*Reply, error) {
	var data []byte
	var err error
	if text, ok := body.(string); ok {
		data = []byte(text)
	} else if body != nil {
		data, err = json.Marshal(body)
		require.NoError(c.t, err)
	}
	request, err := http.NewRequest(method, c.URL+path, bytes.NewReader(data))
	require.NoError(c.t, err)
	request.Header = c.header.Clone()
	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	return &Reply{Status: response.StatusCode, Header: response.Header, Body: string(data), t: c.t, asked: method + " " + path}, err
}

// All follows a list's cursors, and returns every item.
func (c *Client) All(path string) (items []gjson.Result) {
	c.t.Helper()
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	for next := path; ; {
		page := c.Get(next).Is(http.StatusOK)
		items = append(items, page.Get("items").Array()...)
		if !page.Get("next_cursor").Exists() {
			return items
		}
		next = path + separator + "cursor=" + url.QueryEscape(page.Str("next_cursor"))
	}
}

// AwaitSettled waits for GET /v1/status to say "settled", and returns that reply.
func (c *Client) AwaitSettled() (status *Reply) {
	c.t.Helper()
	Await(c.t, "the shop to settle", func() (bool, any) {
		status = c.Get("/v1/status")
		return status.Get("settled").Bool(), status.Body
	})
	return status
}

// Await polls for something that another goroutine or process is about to do.
// Check also returns what it saw, for the failure's message.
func Await(t testing.TB, what string, check func() (done bool, seen any)) {
	t.Helper()
	deadline := time.Now().Add(time.Minute)
	for wait := time.Millisecond; ; wait = min(wait*3/2, 50*time.Millisecond) {
		done, seen := check()
		if done {
			return
		}
		require.False(t, time.Now().After(deadline), "gave up waiting for %s; last saw %v", what, seen)
		time.Sleep(wait)
	}
}
