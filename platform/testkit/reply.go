package testkit

import (
	"net/http"
	"testing"

	"github.com/goccy/go-json/v2"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Reply is a server's answer. Paths into its body are in gjson's syntax, such as "items.0.id" or "items.#".
type Reply struct {
	Status int
	Header http.Header
	Body   string

	t     testing.TB
	asked string
}

// Get returns the value at a path.
func (r *Reply) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

// Str returns the string at a path.
func (r *Reply) Str(path string) string { return r.Get(path).String() }

// Int returns the integer at a path.
func (r *Reply) Int(path string) int64 { return r.Get(path).Int() }

// Is requires a status.
func (r *Reply) Is(status int) *Reply {
	r.t.Helper()
	require.Equal(r.t, status, r.Status, "%s: %.2000s", r.asked, r.Body)
	return r
}

// Has requires the value at each path. Nil means that there is none.
func (r *Reply) Has(values M) *Reply {
	r.t.Helper()
	for path, value := range values {
		got := r.Get(path)
		require.Equal(r.t, value != nil, got.Exists(), "%s: is %s in %.2000s", r.asked, path, r.Body)
		if value != nil {
			want, err := json.Marshal(value)
			require.NoError(r.t, err)
			require.JSONEq(r.t, string(want), got.Raw, "%s: %s in %.2000s", r.asked, path, r.Body)
		}
	}
	return r
}

// Refuses requires a problem with a status and a code.
func (r *Reply) Refuses(status int, code string) *Reply {
	r.t.Helper()
	r.Is(status).Has(M{"code": code, "status": status})
	require.Equal(r.t, "application/problem+json", r.Header.Get("Content-Type"))
	return r
}

// Invalid requires a refusal of bad input that names a field.
func (r *Reply) Invalid(field string) *Reply {
	r.t.Helper()
	require.Contains(r.t, []int{http.StatusBadRequest, http.StatusUnprocessableEntity}, r.Status, "%s: %.2000s", r.asked, r.Body)
	require.Contains(r.t, r.Refuses(r.Status, "invalid_input").Str("detail"), field)
	return r
}
