// Package webhook makes one attempt to deliver a message as Standard Webhooks
// describes it. Remembering and repeating attempts is the caller's job.
package webhook

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/shopbell/shopbell/platform/delivery"
)

const (
	// MaxConnections is how many attempts reach one receiver at once. Others
	// wait, and the wait counts towards their timeout.
	MaxConnections = 64

	maxReplyBytes = 64 << 10
	minKeyBytes   = 24 // the specification's minimum
)

// Sender posts to one receiver. It is safe for concurrent use, and shares no
// connection with other Senders.
type Sender struct {
	url    string
	signer *standardwebhooks.Webhook
	client *http.Client
}

// New checks a receiver's URL and its whsec_ secret. Its errors repeat neither,
// since any part of the URL may be a token.
func New(rawURL, secret string) (*Sender, error) {
	u, err := url.Parse(strings.TrimSpace(rawURL))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("the webhook URL must look like https://host/path, with any special characters in a password percent-encoded")
	}
	encoded, prefixed := strings.CutPrefix(strings.TrimSpace(secret), "whsec_")
	key, err := base64.StdEncoding.DecodeString(encoded)
	if !prefixed || err != nil || len(key) < minKeyBytes {
		return nil, fmt.Errorf("the webhook secret must be whsec_ and then at least %d bytes in base64; make one with: echo whsec_$(openssl rand -base64 32)", minKeyBytes)
	}
	signer, err := standardwebhooks.NewWebhookRaw(key)
	if err != nil {
		return nil, err
	}
	return &Sender{url: u.String(), signer: signer, client: &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment,
			// A dial outlives the request that began it, so it needs limits of its own.
			DialContext:            (&net.Dialer{Timeout: delivery.Timeout}).DialContext,
			TLSHandshakeTimeout:    delivery.Timeout,
			MaxConnsPerHost:        MaxConnections,
			MaxIdleConnsPerHost:    MaxConnections,
			IdleConnTimeout:        time.Minute,
			MaxResponseHeaderBytes: maxReplyBytes,
			DisableCompression:     true,
		},
	}}, nil
}

// Send posts a JSON body, signed now, and returns within delivery.Timeout. The
// id must be the same on every attempt: visible ASCII, with no dot.
func (s *Sender) Send(ctx context.Context, id string, body []byte) delivery.Outcome {
	if id == "" || strings.ContainsFunc(id, func(r rune) bool { return r == '.' || r <= ' ' || r > '~' }) {
		return delivery.Failed(delivery.Stop, "a webhook id must be visible ASCII, with no dot")
	}
	ctx, cancel := context.WithTimeout(ctx, delivery.Timeout)
	defer cancel()
	reply, err := s.post(ctx, id, body)
	if err != nil {
		return delivery.Failed(delivery.Retry, cause(err))
	}
	defer func() { _ = reply.Body.Close() }()
	// Read only so that the connection can be used again: a reply may echo secrets.
	_, _ = io.CopyN(io.Discard, reply.Body, maxReplyBytes)
	return judge(reply)
}

// Close drops the idle connections.
func (s *Sender) Close() { s.client.CloseIdleConnections() }

func (s *Sender) post(ctx context.Context, id string, body []byte) (*http.Response, error) {
	now := time.Now()
	signature, err := s.signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Shopbell")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return s.client.Do(request)
}

// cause leaves out the URL, which net/http puts in its errors.
func cause(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "the receiver did not answer in time"
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return err.Error()
}

func judge(reply *http.Response) delivery.Outcome {
	answered := fmt.Sprintf("the receiver answered %d %s", reply.StatusCode, http.StatusText(reply.StatusCode))
	switch {
	case reply.StatusCode/100 == 2:
		return delivery.Outcome{Result: delivery.Delivered}
	case reply.StatusCode == http.StatusGone:
		return delivery.Failed(delivery.Stop, answered)
	case reply.StatusCode/100 == 3:
		answered += "; redirects are not followed, so configure the final URL"
	}
	outcome := delivery.Failed(delivery.Retry, answered)
	outcome.RetryAfter = retryAfter(reply.Header.Get("Retry-After"))
	return outcome
}

// retryAfter reads both forms of the header: seconds, and a date.
func retryAfter(header string) time.Duration {
	if at, err := http.ParseTime(header); err == nil {
		return min(max(time.Until(at), 0), delivery.MaxRetryAfter)
	}
	seconds, _ := strconv.ParseUint(header, 10, 32) // 0 if malformed, the maximum if too large
	return min(time.Duration(seconds)*time.Second, delivery.MaxRetryAfter)
}
