package mail_test

import (
	"context"
	"crypto/x509"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/delivery"
	"github.com/shopbell/shopbell/platform/mail"
	"github.com/shopbell/shopbell/platform/mail/mailtest"
)

var (
	hello     = mail.Message{ID: "n1", To: "ada@example.com", Subject: "Your order", Body: "您好 🚚\n.\n.a=b " + strings.Repeat("x", 3000)}
	delivered = delivery.Outcome{Result: delivery.Delivered}
)

func send(ctx context.Context, t *testing.T, config mail.Config, m mail.Message) delivery.Outcome {
	t.Helper()
	sender, err := mail.New(config)
	require.NoError(t, err)
	return sender.Send(ctx, m)
}

func TestAMessageArrivesOverEachKindOfConnection(t *testing.T) {
	for _, security := range []mailtest.Security{mailtest.StartTLS, mailtest.ImplicitTLS, mailtest.NoTLS} {
		server := mailtest.NewWith(t, security)
		require.Equal(t, delivered, send(t.Context(), t, server.Config, hello))
		got := server.Wait(1)[0]
		got.Header = nil
		require.Equal(t, mailtest.Message{From: mailtest.User, To: hello.To, Subject: hello.Subject, Body: hello.Body, TLS: security != mailtest.NoTLS}, got)
	}
}

func TestTheMessageIDFollowsTheID(t *testing.T) {
	server := mailtest.New(t)
	var ids []string
	for i, id := range []string{"n1", "n1", "订单 <2>"} {
		m := hello
		m.ID = id
		require.Equal(t, delivered, send(t.Context(), t, server.Config, m))
		ids = append(ids, server.Messages()[i].Header.Get("Message-ID"))
		require.Regexp(t, `^<[0-9a-f]{32}@example\.com>$`, ids[i])
	}
	require.Equal(t, ids[0], ids[1])
	require.NotEqual(t, ids[0], ids[2])
}

func TestASubjectDecodesToTheSameTextAndAddsNoHeader(t *testing.T) {
	server := mailtest.New(t)
	for i, subject := range []string{
		"plain", "", "订单已发货 🚚\r\nBcc: eve@example.com", "a\n\nb", " two  spaces ", "=?UTF-8?Q?not_encoded?=",
		strings.Repeat("x", 3000), strings.Repeat("很长🚚", 200), strings.Repeat("many words ", 50) + "end",
	} {
		m := hello
		m.Subject = subject
		require.Equal(t, delivered, send(t.Context(), t, server.Config, m))
		got := server.Messages()
		require.Equal(t, subject, got[i].Subject)
		require.Equal(t, hello.Body, got[i].Body)
		require.Equal(t, slices.Sorted(maps.Keys(got[0].Header)), slices.Sorted(maps.Keys(got[i].Header)))
	}
}

func TestTheReplyCodeDecides(t *testing.T) {
	server := mailtest.New(t)
	for code, want := range map[int]delivery.Result{421: delivery.Retry, 451: delivery.Retry, 550: delivery.Stop, 554: delivery.Stop} {
		server.Refuse(code)
		outcome := send(t.Context(), t, server.Config, hello)
		require.Equal(t, want, outcome.Result, code)
		require.Contains(t, outcome.Error, "refused by the test")
	}
	require.Equal(t, 4, server.Attempts())
	require.Empty(t, server.Messages())
}

func TestAWrongPasswordStopsAndIsNotStored(t *testing.T) {
	config := mailtest.New(t).Config
	u, err := url.Parse(config.URL)
	require.NoError(t, err)
	u.User = url.UserPassword(mailtest.User, "hunter2")
	config.URL = u.String()
	outcome := send(t.Context(), t, config, hello)
	require.Equal(t, delivery.Stop, outcome.Result)
	require.Contains(t, outcome.Error, "535")
	require.NotContains(t, outcome.Error, "hunter2")
}

func TestNothingIsSentWithoutTrustedTLS(t *testing.T) {
	for security, want := range map[mailtest.Security]string{mailtest.NoTLS: "STARTTLS", mailtest.StartTLS: "certificate", mailtest.ImplicitTLS: "certificate"} {
		server := mailtest.NewWith(t, security)
		config := server.Config
		config.URL, config.RootCAs = strings.TrimSuffix(config.URL, "?tls=off"), x509.NewCertPool()
		outcome := send(t.Context(), t, config, hello)
		require.Equal(t, delivery.Retry, outcome.Result)
		require.Contains(t, outcome.Error, want)
		require.Zero(t, server.Attempts())
	}
}

func TestAHangingServerIsGivenUpOn(t *testing.T) {
	server := mailtest.New(t)
	release := server.Hang()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	require.Equal(t, delivery.Failed(delivery.Retry, "the SMTP server did not answer in time"), send(ctx, t, server.Config, hello))
	release()
	require.Equal(t, delivered, send(t.Context(), t, server.Config, hello))
	require.Len(t, server.Messages(), 1)
}

func TestBadRecipientsAreNotSentTo(t *testing.T) {
	server := mailtest.New(t)
	for _, to := range []string{"", "ada", "a@example.com, b@example.com", "Ada <a@example.com>", "a@example.com\r\nBcc: b@example.com"} {
		m := hello
		m.To = to
		require.Equal(t, delivery.Stop, send(t.Context(), t, server.Config, m).Result, to)
	}
	require.Zero(t, server.Attempts())
}

func TestBadSettingsAreNamedButNotRepeated(t *testing.T) {
	for url, want := range map[string]string{
		"":                                      "must look like",
		"http://a:hunter2@example.com":          "must look like",
		"smtp://a:hunter2#@example.com":         "percent-encoded",
		"smtp://a:12/hunter2@example.com":       "percent-encoded",
		"smtp://a:hunter2@example.com:99999":    "port",
		"smtp://a:hunter2@example.com:465":      "smtps://",
		"smtp://a:hunter2@example.com?tls=off":  "in the clear",
		"smtp://example.com?password=hunter2":   "one option",
		"smtps://a:hunter2@example.com?tls=off": "one option",
		"smtp://a:hunter2@example.com":          "from address",
	} {
		_, err := mail.New(mail.Config{URL: url})
		require.ErrorContains(t, err, want, url)
		require.NotContains(t, err.Error(), "hunter2")
	}
}
