package sheet

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLiteral is the longest string that Excel takes in a formula.
const maxLiteral = 255

var (
	// numberLike is text that a spreadsheet would take for a number or a date.
	numberLike = regexp.MustCompile(`^\.?\d[\d.,:/%eE+ -]*$`)
	// shortInteger is the part of that which it shows and saves unchanged.
	shortInteger = regexp.MustCompile(`^(0|[1-9]\d{0,10})$`)
)

// guard keeps text from being changed or run by a spreadsheet. Digits are
// written as ="0017", which shows as 0017. Nothing else is ever put in a
// formula: what could start one gets a leading apostrophe.
func guard(s string) string {
	switch {
	case !atRisk(s) || shortInteger.MatchString(s):
		return s
	case len(s) <= maxLiteral && numberLike.MatchString(s):
		return `="` + s + `"`
	}
	return "'" + s
}

// unguard undoes guard, and the same guards in other programs' exports.
func unguard(s string) string {
	if rest, ok := strings.CutPrefix(s, "'"); ok && atRisk(rest) {
		return rest
	}
	if rest, ok := strings.CutPrefix(s, `="`); ok {
		if literal, after, closed := strings.Cut(rest, `"`); closed && after == "" {
			return literal
		}
	}
	return s
}

// atRisk looks past apostrophes, so that text which only looks guarded is
// guarded too, and reads back whole.
func atRisk(s string) bool {
	s = strings.TrimLeft(s, "'")
	first, _ := utf8.DecodeRuneInString(s)
	return strings.ContainsRune("=+-@＝＋－＠", first) || isBlank(first) || numberLike.MatchString(s)
}

func trim(s string) string { return strings.TrimFunc(s, isBlank) }

// isBlank includes the invisible characters that pasting and joining files leave.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' || r == '\x1A'
}
