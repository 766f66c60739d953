package message

import (
	"regexp"
	"strings"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/platform/problem"
)

var (
	// A browser skips these, and so finds a scheme behind them.
	skipped = regexp.MustCompile(`^ |[\x00-\x1f]`)
	// Any scheme may open a shop's app, except those that a browser runs or finds on its own machine.
	browserScheme = regexp.MustCompile(`(?i)^(javascript|vbscript|data|blob|file):`)
)

func check(t events.Text) error {
	switch {
	case strings.TrimSpace(t.Title) == "":
		return problem.Invalid("body.title", "expected some text")
	case !SafeLink(t.Link):
		return problem.Invalid("body.link", "expected a URL that is safe to open in a browser, such as https://shop.example/sale or /orders/7")
	}
	return nil
}

// SafeLink reports whether a storefront can put a link in an href.
func SafeLink(link string) bool {
	return link == "" || !skipped.MatchString(link) && !browserScheme.MatchString(link)
}
