package sheet

import (
	"io"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// text is an upload as UTF-8, with every line ending turned into LF.
type text struct {
	decoded io.Reader
	charset string // empty for UTF-8
	afterCR bool
	size    int
}

func newText(body io.Reader, contentType string) (*text, error) {
	mediaType, params, err := mime.ParseMediaType(contentType)
	if err != nil && contentType != "" {
		return nil, unsupported("Content-Type cannot be read; send %q", ContentType)
	}
	if strings.HasPrefix(mediaType, "multipart/") {
		return nil, unsupported("send the CSV file itself as the body (curl --data-binary @FILE), not a form")
	}
	t := &text{}
	enc := encoding.Nop // UTF-8 is checked by the row, where a fault has a line number
	// The index would read ASCII as Windows-1252, and so garble stray UTF-8.
	if name := strings.ToLower(params["charset"]); name != "" && !strings.HasSuffix(name, "ascii") {
		switch named, err := htmlindex.Get(name); {
		case err != nil || named == encoding.Replacement:
			return nil, unsupported("Content-Type names the unknown charset %.40q; use one such as utf-8, gbk or windows-1252", name)
		case named == simplifiedchinese.GBK: // files called GBK often hold characters of its superset
			enc, t.charset = simplifiedchinese.GB18030, name
		case named != unicode.UTF8:
			enc, t.charset = named, name
		}
	}
	t.decoded = transform.NewReader(body, unicode.BOMOverride(enc.NewDecoder()))
	return t, nil
}

func (t *text) Read(p []byte) (int, error) {
	n, err := t.decoded.Read(p)
	if t.size += n; t.size > MaxBytes {
		return 0, tooLarge("the file is over %d MiB; split it", MaxBytes>>20)
	}
	kept := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !t.afterCR {
			kept = append(kept, b)
		}
		t.afterCR = b == '\r'
	}
	return len(kept), err
}

// check refuses a part of the file that did not come out as text.
func (t *text) check(line int, s string) error {
	switch {
	case strings.ContainsRune(s, 0):
		return badLine(line, `holds a NUL byte, so this is not CSV text (an Excel workbook, or UTF-16 with no byte-order mark?); save it as "CSV UTF-8"`)
	case !utf8.ValidString(s):
		return badLine(line, `is not UTF-8; save the file as "CSV UTF-8", or name its encoding, as in "Content-Type: text/csv; charset=gbk"`)
	case t.charset != "" && strings.ContainsRune(s, utf8.RuneError):
		return badLine(line, `is not %s, the charset that Content-Type names; name the right one, or save the file as "CSV UTF-8"`, t.charset)
	}
	return nil
}
