package web

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/problem"
)

var jsonFormat = huma.Format{Marshal: marshal, Unmarshal: unmarshal}

func marshal(w io.Writer, v any) (err error) {
	if p, refused := v.(*problem.Problem); refused {
		_, err = w.Write(write(p).body)
		return err
	}
	return json.MarshalWrite(w, v)
}

// unmarshal refuses invalid UTF-8, repeated names and NUL, which SQL cannot store, and says where.
func unmarshal(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if err == nil {
		return refuseNUL(data)
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		if e.Err == nil || errors.Is(e.Err, strconv.ErrSyntax) || errors.Is(e.Err, strconv.ErrRange) {
			return problem.Invalid(locate(e.JSONPointer), "expected a value that fits %s", e.GoType.Kind())
		}
		return problem.Invalid(locate(e.JSONPointer), "%v", e.Err)
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return problem.Invalid(locate(e.JSONPointer), "not valid JSON at byte %d: %v", e.ByteOffset, e.Err)
	}
	return err
}

func refuseNUL(data []byte) error {
	if !bytes.Contains(data, []byte(`\u0000`)) {
		return nil
	}
	for d := jsontext.NewDecoder(bytes.NewReader(data)); ; {
		token, err := d.ReadToken()
		if err != nil {
			return nil // the end: it has been parsed once already
		}
		if token.Kind() == '"' && strings.ContainsRune(token.String(), 0) {
			return problem.Invalid(locate(d.StackPointer()), "expected text with no NUL")
		}
	}
}

// locate spells a JSON pointer as huma spells locations.
func locate(pointer jsontext.Pointer) string {
	var location strings.Builder
	location.WriteString("body")
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			location.WriteString("[" + token + "]")
		} else {
			location.WriteString("." + token)
		}
	}
	return location.String()
}
