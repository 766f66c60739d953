package id

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxName is the longest name, in bytes.
const MaxName = 128

// CheckName checks an identifier that the shop chose: a user id, SKU, sale id
// or the like.
func CheckName(name string) error {
	if name == "" || len(name) > MaxName {
		return errors.New("expected 1 to 128 bytes")
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return errors.New("expected printable UTF-8")
	}
	return nil
}

// Names are printable, so none holds this.
const separator = "\x1f"

// Join makes one key of up to three names, such as a sale and a user.
func Join(names ...string) string { return strings.Join(names, separator) }

// Split undoes Join.
func Split(key string) []string { return strings.Split(key, separator) }
