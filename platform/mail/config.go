package mail

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"
)

// Config says how email leaves.
type Config struct {
	// URL is one of:
	//
	//	smtp://user:password@host:587    STARTTLS, which the server must offer
	//	smtps://user:password@host:465   TLS from the first byte
	//	smtp://localhost:25?tls=off      no TLS and no password, for a local relay
	//
	// The user and password are optional, and the ports shown are the defaults.
	URL string
	// From is "shop@example.com" or "Shop <shop@example.com>".
	From string
	// RootCAs, if set, is trusted instead of the system's certificates.
	RootCAs *x509.CertPool
}

// New checks the configuration without connecting. Its errors never repeat the URL.
func New(config Config) (*Sender, error) {
	u, err := url.Parse(strings.TrimSpace(config.URL))
	if err != nil || u.Scheme != "smtp" && u.Scheme != "smtps" || u.Hostname() == "" || len(u.Path) > 1 || u.Fragment != "" {
		return nil, errors.New("the SMTP URL must look like smtp://user:password@host:587 or smtps://user:password@host:465, with any special characters in the password percent-encoded")
	}
	s := &Sender{host: u.Hostname(), user: u.User.Username(), implicitTLS: u.Scheme == "smtps"}
	s.password, _ = u.User.Password()
	s.tls = &tls.Config{ServerName: s.host, RootCAs: config.RootCAs, MinVersion: tls.VersionTLS12}

	port := "587"
	switch {
	case u.RawQuery != "" && (u.RawQuery != "tls=off" || s.implicitTLS):
		return nil, errors.New("the SMTP URL takes one option, ?tls=off, and only with smtp://")
	case u.RawQuery != "" && u.User != nil:
		return nil, errors.New("the SMTP URL has tls=off, so its password would travel in the clear; remove one or the other")
	case u.RawQuery != "":
		port, s.tls = "25", nil
	case s.implicitTLS:
		port = "465"
	case u.Port() == "465":
		return nil, errors.New("port 465 expects TLS from the first byte; start the SMTP URL with smtps://")
	}
	port = cmp.Or(u.Port(), port)
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return nil, errors.New("the SMTP URL's port must be from 1 to 65535")
	}
	s.address = net.JoinHostPort(s.host, port)

	if s.from, err = netmail.ParseAddress(config.From); err != nil {
		return nil, fmt.Errorf(`the from address must look like shop@example.com or "Shop <shop@example.com>": %w`, err)
	}
	return s, nil
}
