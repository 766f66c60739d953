package web

import (
	"context"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/negotiation"
	"github.com/goccy/go-json/v2"
)

const (
	jsonType = "application/json"
	csvType  = "text/csv"
)

func csvContent() *huma.MediaType {
	return &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
}

// TakesCSV documents the body of a route that reads it with Upload.
func TakesCSV(r *route) {
	r.op.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{csvType: csvContent()}}
}

// HandleExport is Handle for a list that a caller who accepts text/csv gets from export instead.
func HandleExport[In, Out any](routes *Routes, pattern, summary string,
	list func(context.Context, *In) (Out, error), export func(context.Context, *In) (*Streamed, error), options ...Option,
) {
	options = append(options, func(r *route) {
		schema := r.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[Out](), true, "")
		r.op.Responses = map[string]*huma.Response{"200": {
			Description: http.StatusText(http.StatusOK),
			Content:     map[string]*huma.MediaType{jsonType: {Schema: schema}, csvType: csvContent()},
		}}
	})
	HandleRaw(routes, pattern, summary, func(ctx context.Context, in *In) (*Streamed, error) {
		if negotiation.SelectQValue(Header(ctx, "Accept"), []string{jsonType, csvType}) == csvType {
			return export(ctx, in)
		}
		out, err := list(ctx, in)
		if err != nil {
			return nil, err
		}
		body, err := json.Marshal(&out)
		return &Streamed{Body: func(h huma.Context) {
			c := requestOf(h.Context()).fast
			c.SetContentType(jsonType)
			c.Response.SetBodyRaw(body)
		}}, err
	}, options...)
}
