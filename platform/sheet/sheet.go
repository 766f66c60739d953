// Package sheet is the one place where CSV is read and written. It reads files
// as people and spreadsheets save them, and writes files that a spreadsheet
// opens unharmed. Both directions stream.
package sheet

import (
	"fmt"
	"net/http"

	"github.com/shopbell/shopbell/platform/problem"
)

// Limits of an uploaded file. Sizes are of its text in UTF-8.
const (
	MaxRows     = 1_000_000 // not counting the header and blank rows
	MaxBytes    = 512 << 20
	MaxRowBytes = 1 << 20 // enforced to within a read buffer
	MaxColumns  = 1000    // named ones

	// The header must lie within both of these, counted from the file's start.
	maxHeadLines = 100
	maxHeadBytes = 64 << 10
)

// ContentType is the media type of what Writer writes.
const ContentType = "text/csv; charset=utf-8"

func badLine(line int, format string, args ...any) error {
	return problem.Invalid(fmt.Sprintf("body.line[%d]", line), format, args...)
}

func tooLarge(format string, args ...any) error {
	return problem.New(http.StatusRequestEntityTooLarge, "file_too_large", format, args...)
}

func unsupported(format string, args ...any) error {
	return problem.New(http.StatusUnsupportedMediaType, "unsupported_media_type", format, args...)
}
