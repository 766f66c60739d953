package mail

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	netmail "net/mail"
	"regexp"
	"slices"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"github.com/shopbell/shopbell/platform/problem"
)

const (
	maxAddressBytes = 254 // RFC 5321
	runesPerWord    = 9   // at four bytes each, a word still fits on the Subject line
)

// plainSubject is what a header carries unchanged: short ASCII words, a space apart.
var plainSubject = regexp.MustCompile(`^[!-~]{1,60}( [!-~]{1,60})*$`)

// Message is a plain-text email to one person.
type Message struct {
	// ID is the same on every attempt. It gives the Message-ID, by which a
	// mailbox can drop a repeat.
	ID      string
	To      string
	Subject string
	Body    string
}

// CheckAddress refuses, at location, anything but one bare email address.
func CheckAddress(location, address string) error {
	parsed, err := netmail.ParseAddress(address)
	if err != nil || parsed.Address != address || len(address) > maxAddressBytes {
		return problem.Invalid(location, "must be one email address, such as ada@example.com")
	}
	return nil
}

func (s *Sender) compose(m Message) (*gomail.Msg, error) {
	if err := CheckAddress("recipient", m.To); err != nil {
		return nil, err
	}
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := msg.To(m.To); err != nil {
		return nil, err
	}
	msg.FromMailAddress(s.from)
	// Hashed, because an id may hold what a Message-ID cannot.
	hash := sha256.Sum256([]byte(m.ID))
	msg.SetMessageIDWithValue(fmt.Sprintf("%x%s", hash[:16], s.from.Address[strings.LastIndex(s.from.Address, "@"):]))
	msg.SetGenHeader("Auto-Submitted", "auto-generated") // RFC 3834: no out-of-office replies
	msg.Subject(encodeSubject(m.Subject))
	msg.SetBodyString(gomail.TypeTextPlain, m.Body)
	return msg, nil
}

// encodeSubject writes RFC 2047 words. mime.WordEncoder cannot be made to encode
// ASCII, which is needed when it looks encoded already or is too long to fold.
func encodeSubject(subject string) string {
	if plainSubject.MatchString(subject) && !strings.Contains(subject, "=?") {
		return subject
	}
	var words []string
	for chunk := range slices.Chunk([]rune(subject), runesPerWord) {
		words = append(words, "=?UTF-8?B?"+base64.StdEncoding.EncodeToString([]byte(string(chunk)))+"?=")
	}
	return strings.Join(words, " ")
}
