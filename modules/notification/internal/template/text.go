// Package template writes a notification for its reader.
//
// The whole language is {{name}} and {{name|fallback}}. It is filled in one
// pass that never looks at what it has inserted, so data stays text, nothing
// loops, and there is no parsed form to keep.
package template

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/link"
	"github.com/shopbell/shopbell/platform/problem"
)

// The longest that each part may be once it is filled in, in characters.
const (
	maxTitle = 200
	MaxBody  = 10_000
	maxLink  = 2000
)

var (
	variable  = regexp.MustCompile(`^[\pL\pN_]+$`)
	linkStart = regexp.MustCompile(`^(/|[a-zA-Z][a-zA-Z0-9+.-]*:)[^\s\pC]*$`)
)

// Values gives a variable's value, or "".
type Values func(name string) string

// Data looks a variable up in each map in turn. Every template also has user_id.
func Data(userID string, maps ...map[string]string) Values {
	return func(name string) string {
		if name == "user_id" {
			return userID
		}
		for _, m := range maps {
			if m[name] != "" {
				return m[name]
			}
		}
		return ""
	}
}

// Render fills a text in. With an error it still returns the best that it can:
// missing values are left out, and what is too long is cut.
func Render(t events.Text, values Values) (events.Text, error) {
	title, titleErr := fill("title", t.Title, maxTitle, values)
	body, bodyErr := fill("body", t.Body, MaxBody, values)
	target, linkErr := fill("link", t.Link, maxLink, func(name string) string {
		return strings.ReplaceAll(url.QueryEscape(values(name)), "+", "%20")
	})
	return events.Text{Title: title, Body: body, Link: target}, cmp.Or(titleErr, bodyErr, linkErr)
}

func fill(part, text string, limit int, values Values) (filled string, err error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	var out strings.Builder
	out.Grow(len(text) + 32)
	for text != "" && out.Len() <= limit*utf8.UTFMax {
		var p placeholder
		p, text = next(text)
		out.WriteString(p.before)
		if p.opened {
			value := cmp.Or(values(p.name), p.fallback)
			if value == "" && !p.optional && err == nil {
				err = fmt.Errorf("the %s needs a value for %s; give one, or write {{%[2]s|fallback}}", part, p.name)
			}
			out.WriteString(value)
		}
	}
	if filled = out.String(); len(filled) > limit && utf8.RuneCountInString(filled) > limit {
		return fmt.Sprintf("%.*s…", limit-1, filled), fmt.Errorf("the %s comes to over %d characters", part, limit)
	}
	return filled, err
}

type placeholder struct {
	before, name, fallback   string
	opened, closed, optional bool
}

func next(text string) (p placeholder, rest string) {
	if p.before, rest, p.opened = strings.Cut(text, "{{"); p.opened {
		p.name, rest, p.closed = strings.Cut(rest, "}}")
		p.name, p.fallback, p.optional = strings.Cut(p.name, "|")
		// A leading dot is how Go's templates spell a variable.
		p.name, p.fallback = strings.TrimPrefix(strings.TrimSpace(p.name), "."), strings.TrimSpace(p.fallback)
	}
	return p, rest
}

// Variables lists the names that texts use, in order.
func Variables(locales map[string]events.Text) (names []string) {
	for _, t := range locales {
		for _, text := range []string{t.Title, t.Body, t.Link} {
			for p, rest := next(text); p.opened; p, rest = next(rest) {
				names = append(names, p.name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Check refuses, under at, a text whose placeholders are malformed or, unless known is nil, not known.
func Check(at string, t events.Text, known []string) error {
	for _, part := range [...][2]string{{"title", t.Title}, {"body", t.Body}, {"link", t.Link}} {
		for p, rest := next(part[1]); p.opened; p, rest = next(rest) {
			switch location := at + "." + part[0]; {
			case !p.closed:
				return problem.Invalid(location, "has {{ with no }} after it")
			case !variable.MatchString(p.name):
				return problem.Invalid(location, "{{%.40s}} is not a variable; a template has only {{name}} and {{name|fallback}}", p.name)
			case known != nil && !slices.Contains(known, p.name):
				return problem.Invalid(location, "this message has no %.40s; it has %s", p.name, strings.Join(known, ", "))
			}
		}
	}
	// Values are escaped, so only the link's own text and its fallbacks can spoil it.
	valued, _ := fill("link", t.Link, maxLink, func(string) string { return "%20" })
	bare, _ := fill("link", t.Link, maxLink, func(string) string { return "" })
	return cmp.Or(CheckLink(at+".link", valued), CheckLink(at+".link", bare))
}

// CheckLink refuses, at location, a link that is neither a URL nor a path.
func CheckLink(location, target string) error {
	if target != "" && (!linkStart.MatchString(target) || !link.Safe(target)) {
		return problem.Invalid(location, "expected a URL such as https://shop.example/sale, or a path that starts with /, with no spaces")
	}
	return nil
}
