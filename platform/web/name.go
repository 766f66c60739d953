package web

import (
	"errors"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json/jsontext"

	"github.com/shopbell/shopbell/platform/id"
)

// Name is an identifier of the shop's own, in a body: a user id, SKU or the like.
// A JSON integer is taken as its exact digits. Null is refused unless the field is a pointer.
type Name string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (n *Name) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	token, err := d.ReadToken()
	if err != nil {
		return err
	}
	text := token.String()
	if token.Kind() != '"' && (token.Kind() != '0' || strings.ContainsAny(text, ".eE")) {
		return errors.New("expected a string or an integer")
	}
	*n = Name(text)
	return id.CheckName(text)
}

// Schema implements huma.SchemaProvider. It only documents: unmarshalling does the checks.
func (Name) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Description: "1 to 128 bytes of printable UTF-8.", Extensions: map[string]any{"type": []string{"string", "integer"}}}
}

// OrEmpty gives an optional name as a string.
func (n *Name) OrEmpty() string {
	if n == nil {
		return ""
	}
	return string(*n)
}

// Strings converts names to plain strings.
func Strings(names []Name) []string {
	plain := make([]string, len(names))
	for i, name := range names {
		plain[i] = string(name)
	}
	return plain
}
