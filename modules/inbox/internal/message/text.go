package message

import (
	"strings"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/platform/link"
	"github.com/shopbell/shopbell/platform/problem"
)

func check(t events.Text) error {
	switch {
	case strings.TrimSpace(t.Title) == "":
		return problem.Invalid("body.title", "expected some text")
	case !link.Safe(t.Link):
		return problem.Invalid("body.link", "expected a URL that is safe to open in a browser, such as https://shop.example/sale or /orders/7")
	}
	return nil
}
