package mailtest

import (
	"io"
	"mime"
	"mime/quotedprintable"
	netmail "net/mail"
	"strings"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// Message is an accepted email, decoded as a mail program would.
type Message struct {
	From, To string // of the envelope
	Header   netmail.Header
	Subject  string
	Body     string // with "\n" for line breaks, less the last, which SMTP adds
	TLS      bool
}

// session is one SMTP conversation.
type session struct {
	server   *Server
	conn     *smtp.Conn
	signedIn bool
	from, to string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == User && password == Password; !s.signedIn {
			// Echoed, as by a careless server, so that tests can see it is not stored.
			return &smtp.SMTPError{Code: 535, Message: "wrong password " + password}
		}
		return nil
	}), nil
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	if !s.signedIn && s.server.security != NoTLS {
		return &smtp.SMTPError{Code: 530, Message: "sign in first"}
	}
	s.from = from
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.server.mu.Lock()
	s.server.attempts++
	refusal, released := s.server.refusal, s.server.released
	s.server.mu.Unlock()
	if released != nil {
		<-released
	}
	if refusal != 0 {
		return &smtp.SMTPError{Code: refusal, Message: "refused by the test"}
	}
	s.to = to
	return nil
}

func (s *session) Data(data io.Reader) error {
	parsed, err := netmail.ReadMessage(data)
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(parsed.Header.Get("Subject"))
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(parsed.Body))
	if err != nil {
		return err
	}
	m := Message{From: s.from, To: s.to, Header: parsed.Header, Subject: subject}
	m.Body = strings.TrimSuffix(strings.ReplaceAll(string(body), "\r\n", "\n"), "\n")
	_, m.TLS = s.conn.TLSConnectionState()

	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.messages = append(s.server.messages, m)
	return nil
}

func (s *session) Reset() { s.from, s.to = "", "" }

func (*session) Logout() error { return nil }
