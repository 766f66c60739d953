package ordering

import (
	"errors"
	"fmt"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"
	"github.com/tidwall/gjson"
)

const maxDetails = 4096

// details is an address or an invoice. Each country and shop has its own form
// of them, so they are kept as they were sent.
type details jsontext.Value

// MarshalJSON implements json.Marshaler.
func (d details) MarshalJSON() ([]byte, error) { return d, nil }

// UnmarshalJSON settles spacing and escapes, so that the same details are the same bytes.
func (d *details) UnmarshalJSON(data []byte) (err error) {
	sent := jsontext.Value(data)
	if sent.Kind() != '"' && sent.Kind() != '{' {
		return errors.New("expected a string or an object")
	}
	if *d, err = json.Marshal(sent); len(*d) > maxDetails {
		return fmt.Errorf("expected at most %d bytes", maxDetails)
	}
	return err
}

// Schema implements huma.SchemaProvider. It only documents: unmarshalling does the checks.
func (details) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Description: fmt.Sprintf("Text, or an object with fields of the shop's choosing; up to %d bytes.", maxDetails),
		Extensions:  map[string]any{"type": []string{"string", "object"}},
	}
}

// String gives one line for people to read, such as "name: Li Lei; city: Hangzhou".
func (d details) String() string {
	value := gjson.ParseBytes(d)
	if !value.IsObject() {
		return value.String()
	}
	var fields []string
	for name, field := range value.ForEach {
		fields = append(fields, name.String()+": "+field.String())
	}
	return strings.Join(fields, "; ")
}
