// Package webhooktest is a real webhook receiver for tests. It verifies and
// records what it gets, and can be told to fail or hang.
package webhooktest

import (
	"crypto/rand"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
)

// Request is one attempt that reached the receiver, however it was answered.
type Request struct {
	ID     string
	Header http.Header
	Body   []byte
}

// Receiver listens on loopback until its test ends. A request with a bad
// signature fails the test.
type Receiver struct {
	URL    string
	Secret string

	t        testing.TB
	verifier *standardwebhooks.Webhook
	closing  chan struct{}

	mu       sync.Mutex
	requests []Request
	answer   http.HandlerFunc
}

// New starts a receiver that answers 204.
func New(t testing.TB) *Receiver {
	t.Helper()
	r := &Receiver{Secret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text())), t: t, closing: make(chan struct{})}
	var err error
	r.verifier, err = standardwebhooks.NewWebhook(r.Secret)
	require.NoError(t, err)
	r.Answer(http.StatusNoContent)
	server := httptest.NewServer(http.HandlerFunc(r.serve))
	r.URL = server.URL
	t.Cleanup(func() {
		close(r.closing)
		server.Close()
	})
	return r
}

// Answer gives later requests this status.
func (r *Receiver) Answer(status int) {
	r.AnswerWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

// AnswerWith hands later requests, once recorded, to answer.
func (r *Receiver) AnswerWith(answer http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// Hang leaves later requests unanswered. After release, they and those that
// follow get 204.
func (r *Receiver) Hang() (release func()) {
	released := make(chan struct{})
	r.AnswerWith(func(w http.ResponseWriter, request *http.Request) {
		select {
		case <-released:
			w.WriteHeader(http.StatusNoContent)
			return
		case <-request.Context().Done():
		case <-r.closing:
		}
		panic(http.ErrAbortHandler)
	})
	return sync.OnceFunc(func() { close(released) })
}

// Requests returns every attempt so far, oldest first.
func (r *Receiver) Requests() []Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

// Wait returns Requests once there are at least n, or fails the test.
func (r *Receiver) Wait(n int) []Request {
	r.t.Helper()
	require.Eventually(r.t, func() bool { return len(r.Requests()) >= n }, 30*time.Second, 2*time.Millisecond, "waiting for %d webhooks", n)
	return r.Requests()
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		panic(http.ErrAbortHandler) // the sender went away
	}
	if err := r.verifier.Verify(body, request.Header); err != nil {
		r.t.Errorf("webhooktest: %v", err)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	r.mu.Lock()
	r.requests = append(r.requests, Request{ID: request.Header.Get(standardwebhooks.HeaderWebhookID), Header: request.Header, Body: body})
	answer := r.answer
	r.mu.Unlock()
	answer(w, request)
}
