package web

import (
	"context"
	"reflect"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
)

// Results is a batch route's reply.
type Results[R any] struct {
	Results []Result[R] `json:"results" doc:"In the order of the requests."`
}

// Result is written as either the reply or the problem.
type Result[R any] journal.Outcome[R]

// MarshalJSONTo implements json.MarshalerTo.
func (r *Result[R]) MarshalJSONTo(e *jsontext.Encoder) error {
	if r.Problem != nil {
		return json.MarshalEncode(e, r.Problem)
	}
	return json.MarshalEncode(e, &r.Reply)
}

// Schema implements huma.SchemaProvider.
func (Result[R]) Schema(r huma.Registry) *huma.Schema {
	return &huma.Schema{AnyOf: []*huma.Schema{r.Schema(reflect.TypeFor[R](), true, ""), r.Schema(reflect.TypeFor[problem.Problem](), true, "")}}
}

// Keyed is embedded in an item of a batch.
type Keyed struct {
	IdempotencyKey string `json:"idempotency_key,omitempty" maxLength:"255" doc:"Works for this item as the Idempotency-Key header does for a request."`
}

func (k Keyed) itemKey() string { return k.IdempotencyKey }

// Batch turns each item into a command under the item's own key, and commits them
// together. At is the item's place in the body, for naming its fields.
func Batch[I interface{ itemKey() string }, R any](ctx context.Context, j *journal.Journal, body Requests[I], command func(at string, item *I) journal.Command[R]) (reply Results[R], err error) {
	if len(body.Items) == 0 || len(body.Items) > maxBatch {
		return reply, problem.Invalid("body.requests", "expected 1 to %d requests", maxBatch)
	}
	read := itemReader[I](requestOf(ctx).route.api.OpenAPI().Components.Schemas)
	commands := make([]journal.Command[R], len(body.Items))
	for i, raw := range body.Items {
		at := "body.requests[" + strconv.Itoa(i) + "]"
		item, invalid := read(at, raw)
		if invalid != nil {
			commands[i].Decide = func(*journal.Tx) (none R, _ error) { return none, invalid }
			continue
		}
		commands[i] = command(at, item)
		if key := (*item).itemKey(); key != "" {
			// No header holds a NUL, so an item's key never meets the request's own.
			if commands[i].Key, err = KeyFor(ctx, "\x00"+key, item); err != nil {
				return reply, err
			}
		}
	}
	outcomes, err := journal.Do(ctx, j, journal.Each(commands))
	reply.Results = make([]Result[R], len(outcomes))
	for i, outcome := range outcomes {
		reply.Results[i] = Result[R](outcome)
	}
	return reply, err
}
