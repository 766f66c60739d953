package web

import (
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/problem"
)

const maxBatch = 1000

// TakesBatch leaves the checking of a Requests body to Batch. A gateway's batch
// holds many people's requests, so a bad one must be refused alone.
func TakesBatch(r *route) { r.op.SkipValidateBody = true }

// Requests is the body of a route that TakesBatch. Each item is meant to be an I.
type Requests[I any] struct{ Items []jsontext.Value }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (b *Requests[I]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	return json.UnmarshalDecode(d, &struct {
		Items *[]jsontext.Value `json:"requests"`
	}{&b.Items}, json.RejectUnknownMembers(true))
}

// Schema implements huma.SchemaProvider.
func (Requests[I]) Schema(r huma.Registry) *huma.Schema {
	items := &huma.Schema{
		Type: huma.TypeArray, Items: r.Schema(reflect.TypeFor[I](), true, ""), MinItems: new(1), MaxItems: new(maxBatch),
		Description: "One that is invalid gets a problem as its result, and the others go ahead.",
	}
	return &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{"requests": items}, Required: []string{"requests"}, AdditionalProperties: false}
}

// itemReader does for each item what huma does for a whole body.
func itemReader[I any](schemas huma.Registry) func(at string, raw []byte) (*I, error) {
	schema, path := schemas.Schema(reflect.TypeFor[I](), true, ""), huma.NewPathBuffer(nil, 0)
	return func(at string, raw []byte) (*I, error) {
		var parsed any
		var found huma.ValidateResult
		item := new(I)
		err := unmarshal(raw, &parsed)
		if err == nil {
			path.Reset()
			path.Push(at)
			if huma.Validate(schemas, schema, path, huma.ModeWriteToServer, parsed, &found); len(found.Errors) > 0 {
				return nil, refusal(http.StatusUnprocessableEntity, "", found.Errors...)
			}
			err = unmarshal(raw, item)
		}
		if p := problem.Of(err); p != nil {
			return nil, problem.Invalid(at+strings.TrimPrefix(p.Errors[0].Location, "body"), "%s", p.Errors[0].Message)
		}
		return item, err
	}
}
