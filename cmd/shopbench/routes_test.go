package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/internal/load"
)

func TestAnOperationThatIsNotTimedIsFound(t *testing.T) {
	document := gjson.Parse(`{"paths":{"/a/{id}":{"get":{},"put":{},"delete":{}},"/b":{"get":{}}}}`)
	errands := []errand{{{request: "PUT /a/{sale}", setUp: 1}, {request: "GET /a/{sale}?user_id={user}"}, {request: "GET /b"}}}
	require.Equal(t, []string{"DELETE /a/{id}", "PUT /a/{id}"}, untimed(document, errands))
}

func TestNoTwoRoutesShareARow(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range slices.Concat((&routesScenario{Sales: 1}).errands()...) {
		if r.setUp == 0 {
			require.False(t, seen[r.name()], r.name())
			seen[r.name()] = true
		}
	}
}

func TestRowsAreDealtOutOnceAndCounted(t *testing.T) {
	in := newInputs(0, sale{})
	for n := range 150 {
		in.made["order"] = append(in.made["order"], fmt.Sprint("o", n))
	}
	x, err := newExchange(route{request: "POST /", body: "[{rows}]", row: `["{order}","{title}"],`, over: "order", want: "ok"}, in, 2)
	require.NoError(t, err)
	var orders []string
	for n := range 2 {
		var r load.Request
		x.build(n, &r)
		require.True(t, gjson.ValidBytes(r.Body), "%s", r.Body)
		for _, row := range gjson.ParseBytes(r.Body).Array() {
			orders = append(orders, row.Get("0").Str)
		}
	}
	require.Equal(t, in.made["order"], orders)
	require.ErrorContains(t, x.check(1, 200, []byte(`{"results":["ok"]}`)), "want 50 rows, got 1")
}

func TestAPlaceholderThatNothingMadeIsAnError(t *testing.T) {
	_, err := newInputs(0, sale{}).compile("/orders/{order}")
	require.ErrorContains(t, err, "{order}")
}
