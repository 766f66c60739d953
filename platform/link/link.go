// Package link judges the links that messages carry.
package link

import "regexp"

var (
	// A browser skips these, and so finds a scheme behind them.
	skipped = regexp.MustCompile(`^ |[\x00-\x1f]`)
	// Any scheme may open a shop's app, except those that a browser runs or finds on its own machine.
	browserScheme = regexp.MustCompile(`(?i)^(javascript|vbscript|data|blob|file):`)
)

// Safe reports whether a storefront can put a link in an href.
func Safe(link string) bool {
	return link == "" || !skipped.MatchString(link) && !browserScheme.MatchString(link)
}
