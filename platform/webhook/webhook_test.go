package webhook_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/delivery"
	"github.com/shopbell/shopbell/platform/webhook"
	"github.com/shopbell/shopbell/platform/webhook/webhooktest"
)

var body = []byte(`{"title":"订单 🚚"}`)

// pair's URL has a password and a token, both "hunter2".
func pair(t *testing.T) (*webhook.Sender, *webhooktest.Receiver) {
	t.Helper()
	receiver := webhooktest.New(t)
	sender, err := webhook.New(strings.Replace(receiver.URL, "//", "//shop:hunter2@", 1)+"/hook?token=hunter2", receiver.Secret)
	require.NoError(t, err)
	t.Cleanup(sender.Close)
	return sender, receiver
}

func TestAMessageArrivesSigned(t *testing.T) {
	sender, receiver := pair(t)
	require.Equal(t, delivery.Outcome{Result: delivery.Delivered}, sender.Send(t.Context(), "n1", body))
	got := receiver.Wait(1)[0]
	require.Equal(t, "n1", got.ID)
	require.Equal(t, body, got.Body)
	require.Equal(t, "application/json", got.Header.Get("Content-Type"))
	require.Equal(t, "Basic c2hvcDpodW50ZXIy", got.Header.Get("Authorization"))
}

func TestTheStatusDecides(t *testing.T) {
	sender, receiver := pair(t)
	for status, want := range map[int]delivery.Result{
		200: delivery.Delivered, 202: delivery.Delivered, 410: delivery.Stop,
		400: delivery.Retry, 404: delivery.Retry, 429: delivery.Retry, 500: delivery.Retry,
	} {
		receiver.Answer(status)
		require.Equal(t, want, sender.Send(t.Context(), "n1", body).Result, status)
	}
}

func TestRetryAfterIsKeptWithinBounds(t *testing.T) {
	sender, receiver := pair(t)
	for header, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "": 0, "-5": 0, "soon": 0, "99999999999999999999": delivery.MaxRetryAfter,
		"Mon, 01 Jan 2001 00:00:00 GMT": 0, "Fri, 01 Jan 2999 00:00:00 GMT": delivery.MaxRetryAfter,
	} {
		receiver.AnswerWith(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", header)
			http.Error(w, "hunter2", http.StatusServiceUnavailable)
		})
		require.Equal(t, delivery.Outcome{Result: delivery.Retry, Error: "the receiver answered 503 Service Unavailable", RetryAfter: want},
			sender.Send(t.Context(), "n1", body), header)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	sender, receiver := pair(t)
	second := webhooktest.New(t)
	for _, status := range []int{301, 302, 307, 308} {
		receiver.AnswerWith(http.RedirectHandler(second.URL, status).ServeHTTP)
		outcome := sender.Send(t.Context(), "n1", body)
		require.Equal(t, delivery.Retry, outcome.Result)
		require.Contains(t, outcome.Error, "redirects are not followed")
	}
	require.Empty(t, second.Requests())
}

func TestAHangingReceiverIsGivenUpOn(t *testing.T) {
	sender, receiver := pair(t)
	release := receiver.Hang()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	require.Equal(t, delivery.Failed(delivery.Retry, "the receiver did not answer in time"), sender.Send(ctx, "n1", body))
	release()
	require.Equal(t, delivery.Delivered, sender.Send(t.Context(), "n1", body).Result)
}

func TestAnEndlessReplyIsCutOff(t *testing.T) {
	sender, receiver := pair(t)
	written := make(chan int)
	receiver.AnswerWith(func(w http.ResponseWriter, _ *http.Request) {
		megabytes := 0
		for _, err := w.Write(nil); err == nil; megabytes++ {
			_, err = w.Write(make([]byte, 1<<20))
		}
		written <- megabytes
	})
	require.Equal(t, delivery.Delivered, sender.Send(t.Context(), "n1", body).Result)
	require.Less(t, <-written, 64)
}

func TestANetworkFaultDoesNotRepeatTheURL(t *testing.T) {
	sender, receiver := pair(t)
	receiver.AnswerWith(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	outcome := sender.Send(t.Context(), "n1", body)
	require.Equal(t, delivery.Retry, outcome.Result)
	require.NotEmpty(t, outcome.Error)
	require.NotContains(t, outcome.Error, "hunter2")
}

func TestBadIDsAreNotSent(t *testing.T) {
	sender, receiver := pair(t)
	for _, id := range []string{"", "a.b", "a\nb", "a "} {
		require.Equal(t, delivery.Stop, sender.Send(t.Context(), id, body).Result)
	}
	require.Empty(t, receiver.Requests())
}

func TestBadSettingsAreNamedButNotRepeated(t *testing.T) {
	receiver := webhooktest.New(t)
	for _, url := range []string{"", "example.com/hunter2", "ftp://a:hunter2@example.com", "https://a:hunter2/x@example.com", "https:///hunter2"} {
		_, err := webhook.New(url, receiver.Secret)
		require.ErrorContains(t, err, "webhook URL")
		require.NotContains(t, err.Error(), "hunter2")
	}
	for _, secret := range []string{"", strings.Repeat("hunter2A", 4), "whsec_hunter2!", "whsec_hunter2A"} {
		_, err := webhook.New(receiver.URL, secret)
		require.ErrorContains(t, err, "webhook secret")
		require.NotContains(t, err.Error(), "hunter2")
	}
}
