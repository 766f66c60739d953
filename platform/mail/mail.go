// Package mail makes one attempt to send a plain-text email over SMTP.
// Remembering and repeating attempts is the caller's job.
package mail

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	netmail "net/mail"
	"net/textproto"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"github.com/shopbell/shopbell/platform/delivery"
)

// Sender sends through one SMTP server. It is safe for concurrent use. Each
// attempt has its own connection, so the caller's concurrency bounds them.
type Sender struct {
	host, address  string
	user, password string
	tls            *tls.Config // nil with tls=off
	implicitTLS    bool
	from           *netmail.Address
}

// Send returns within delivery.Timeout. A 5xx reply or a bad address is Stop;
// a 4xx reply, or a fault of the network or of TLS, is Retry.
func (s *Sender) Send(ctx context.Context, m Message) delivery.Outcome {
	msg, err := s.compose(m)
	if err != nil {
		return delivery.Failed(delivery.Stop, err.Error())
	}
	ctx, cancel := context.WithTimeout(ctx, delivery.Timeout)
	defer cancel()
	client, err := gomail.NewClient(s.host, s.options(ctx)...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, msg)
	}
	switch {
	case err == nil || msg.IsDelivered(): // a failed goodbye must not send it twice
		return delivery.Outcome{Result: delivery.Delivered}
	case replyCode(err)/100 == 5:
		return delivery.Failed(delivery.Stop, s.redact(err))
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return delivery.Failed(delivery.Retry, "the SMTP server did not answer in time")
	}
	return delivery.Failed(delivery.Retry, s.redact(err))
}

func (s *Sender) options(attempt context.Context) []gomail.Option {
	options := []gomail.Option{
		gomail.WithTimeout(delivery.Timeout),
		gomail.WithoutNoop(),
		gomail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return s.dial(attempt) }),
	}
	if s.tls == nil || s.implicitTLS {
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS)) // that is, no STARTTLS
	} else {
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory), gomail.WithTLSConfig(s.tls))
	}
	if s.user != "" {
		options = append(options, gomail.WithUsername(s.user), gomail.WithPassword(s.password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin))
	}
	return options
}

// dial ties the connection to the attempt. Left alone, go-mail heeds a context
// only while it dials, and leaves the socket open when the handshake fails.
func (s *Sender) dial(attempt context.Context) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(attempt, "tcp", s.address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(attempt, func() { _ = conn.Close() })
	if s.implicitTLS {
		return tls.Client(conn, s.tls), nil
	}
	return conn, nil
}

// redact guards against a server that echoes the password in its refusal.
func (s *Sender) redact(err error) string {
	if s.password == "" {
		return err.Error()
	}
	return strings.ReplaceAll(err.Error(), s.password, "xxxxx")
}

// replyCode is the server's refusal in err, or 0.
func replyCode(err error) int {
	if sending, ok := errors.AsType[*gomail.SendError](err); ok {
		return sending.ErrorCode()
	}
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return reply.Code
	}
	return 0
}
