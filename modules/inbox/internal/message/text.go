package message

import (
	"net/url"
	"strings"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/platform/problem"
)

func check(t events.Text) error {
	switch {
	case strings.TrimSpace(t.Title) == "":
		return problem.Invalid("body.title", "expected some text")
	case !SafeLink(t.Link):
		return problem.Invalid("body.link", "expected an http or https URL, or a relative one such as /orders/7")
	}
	return nil
}

// SafeLink reports whether a storefront can put a link in an href. The parser
// refuses the spaces and control characters behind which a browser would find a scheme.
func SafeLink(link string) bool {
	if link == "" {
		return true
	}
	u, err := url.Parse(link)
	return err == nil && (u.Scheme == "" || (u.Scheme == "http" || u.Scheme == "https") && u.Host != "")
}
