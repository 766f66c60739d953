// Package mailtest is a real SMTP server for tests, with TLS and a password. It
// records what it accepts, and can be told to refuse or hang.
package mailtest

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/mail"
)

// The account that a server with TLS requires.
const (
	User     = "shop@example.com"
	Password = "p@ss/w0rd#1"
)

// Security is how a server protects its connections.
type Security int

// The kinds of server, one for each form of mail.Config's URL.
const (
	StartTLS Security = iota
	ImplicitTLS
	NoTLS
)

// Server listens on loopback until its test ends.
type Server struct {
	// Config reaches this server, and trusts its certificate.
	Config mail.Config

	t        testing.TB
	security Security

	mu       sync.Mutex
	messages []Message
	attempts int
	refusal  int
	released <-chan struct{}
}

// New starts a server with STARTTLS that accepts every message.
func New(t testing.TB) *Server {
	t.Helper()
	return NewWith(t, StartTLS)
}

// NewWith is New for any kind of server.
func NewWith(t testing.TB, security Security) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	lender := httptest.NewTLSServer(nil) // has a certificate for 127.0.0.1
	lender.Close()
	tlsConfig := &tls.Config{Certificates: lender.TLS.Certificates, MinVersion: tls.VersionTLS12}

	s := &Server{t: t, security: security}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &session{server: s, conn: conn}, nil
	}))
	server.ErrorLog = log.New(io.Discard, "", 0)
	server.EnableSMTPUTF8 = true
	u := url.URL{Scheme: "smtp", User: url.UserPassword(User, Password), Host: listener.Addr().String()}
	switch security {
	case StartTLS:
		server.TLSConfig = tlsConfig
	case ImplicitTLS:
		u.Scheme, listener = "smtps", tls.NewListener(listener, tlsConfig)
	case NoTLS:
		u.User, u.RawQuery = nil, "tls=off"
	}
	s.Config = mail.Config{URL: u.String(), From: "Shop <" + User + ">", RootCAs: x509.NewCertPool()}
	s.Config.RootCAs.AddCert(lender.Certificate())

	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		_ = server.Close()
		_ = listener.Close() // in case Serve has not begun
	})
	return s
}

// Refuse answers later recipients with an SMTP code, such as 451 or 550. Zero
// accepts them again.
func (s *Server) Refuse(code int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusal = code
}

// Hang leaves later recipients unanswered until release, or the test's end.
func (s *Server) Hang() (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	released := make(chan struct{})
	s.released = released
	release = sync.OnceFunc(func() { close(released) })
	s.t.Cleanup(release)
	return release
}

// Attempts counts the recipients offered so far, accepted or not.
func (s *Server) Attempts() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.attempts
}

// Messages returns what has been accepted, oldest first.
func (s *Server) Messages() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages)
}

// Wait returns Messages once there are at least n, or fails the test.
func (s *Server) Wait(n int) []Message {
	s.t.Helper()
	require.Eventually(s.t, func() bool { return len(s.Messages()) >= n }, 30*time.Second, 2*time.Millisecond, "waiting for %d emails", n)
	return s.Messages()
}
