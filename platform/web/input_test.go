package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
	"github.com/shopbell/shopbell/platform/web"
)

type M = testkit.M

func start(t *testing.T) *testkit.Shop { return testkit.Start(t, new(toy.Notes).Module()) }

func TestBadInputNamesItsField(t *testing.T) {
	shop := start(t)
	for body, field := range map[string]string{
		``:                                   "body",
		`null`:                               "body",
		`[]`:                                 "body",
		`{"name":"a"`:                        "body",
		`{"name":"a"} {}`:                    "body",
		`{}`:                                 "name",
		`{"name":null}`:                      "name",
		`{"name":""}`:                        "body.name",
		`{"name":1.5}`:                       "body.name",
		`{"name":1e3}`:                       "body.name",
		`{"name":{"a":1}}`:                   "body.name",
		`{"name":"a\nb"}`:                    "body.name",
		`{"name":"a","name":"b"}`:            "body.name",
		`{"name":"a","txet":"b"}`:            "body.txet",
		`{"name":"a","Text":"b"}`:            "body.Text",
		`{"name":"a","text":5}`:              "body.text",
		`{"name":"a","text":"x\u0000"}`:      "body.text",
		`{"name":"a","text":"\ud800"}`:       "body.text",
		`{"name":"a","text":"` + "\xff\"}":   "body.text",
		`{"name":"a","rings_at":"tomorrow"}`: "body.rings_at",
		`{"name":"a","rings_at":"1969-01-01T00:00:00Z"}`: "body.rings_at",
	} {
		shop.Post(toy.Path, body).Invalid(field)
	}
	for suffix, field := range map[string]string{
		"?limit=0": "query.limit", "?limit=1001": "query.limit", "?limit=x": "query.limit", "?limt=5": "limt", "?%ff=1": "query",
		"?cursor=abc": "query.cursor", "?cursor=%00": "query.cursor", "?limit=%zz": "query", "?limit=1;x=2": "query",
		"/%00": "path.name", "/%ff": "path.name", "/" + strings.Repeat("x", 129): "path.name",
	} {
		shop.Get(toy.Path + suffix).Invalid(field)
	}
	shop.Keyed(strings.Repeat("k", 256)).Post(toy.Path, M{"name": "a"}).Invalid("Idempotency-Key")
	shop.With("Shopbell-Position", "5").Get(toy.Path).Invalid("Shopbell-Position")
	shop.Get("/v1/notes/events").Has(M{"items": []M{}})

	shop.Post(toy.Path+"/batch", `{"requests":[{"name":"a"},{"name":""}]}`).Is(200).
		Has(M{"results.0.name": "a", "results.1.errors.0.location": "body.requests[1].name"})
}

func TestARefusalDoesNotEchoTheBody(t *testing.T) {
	refusal := start(t).Post(toy.Path, M{"name": "a", "text": strings.Repeat("private", 200)}).Invalid("body.text")
	require.NotContains(t, refusal.Body, "private")
}

func TestAnIntegerNameKeepsItsDigits(t *testing.T) {
	shop := start(t)
	for _, digits := range []string{"0", "-5", "9007199254740993", "123456789012345678901234567890"} {
		shop.Post(toy.Path, `{"name":`+digits+`}`).Is(201).Has(M{"name": digits})
	}
}

func TestJSONIsTakenUnderItsUsualLabels(t *testing.T) {
	shop := start(t)
	for _, label := range []string{"", "application/json; charset=utf-8", "application/json;charset=UTF-8", "Application/JSON", "application/x-www-form-urlencoded"} {
		shop.With("Content-Type", label).With("Accept", "text/html").Post(toy.Path, M{"name": "a"}).Is(201)
	}
}

func TestPagesNeitherSkipNorRepeatAsRowsArrive(t *testing.T) {
	shop := start(t)
	shop.Get(toy.Path).Is(200).Has(M{"items": []M{}, "next_cursor": nil})
	for i := range 4 {
		shop.Post(toy.Path, M{"name": fmt.Sprint(i)}).Is(201)
	}
	first := shop.Get(toy.Path + "?limit=2").Has(M{"items.#.name": []string{"3", "2"}})
	shop.Post(toy.Path, M{"name": "late"}).Is(201)
	shop.Get(toy.Path + "?limit=2&cursor=" + first.Str("next_cursor")).Has(M{"items.#.name": []string{"1", "0"}, "next_cursor": nil})
}

func FuzzCursor(f *testing.F) {
	for _, text := range []string{"", "YwAAAAAAAAAB", "YwAAAAAAAAAA", "Y___________", "YwAAAAAAAAAB=", "eAAAAAAAAAAB", "YwAA"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var cursor, again web.Cursor
		if cursor.UnmarshalText([]byte(text)) != nil {
			return
		}
		require.Positive(t, cursor.Last)
		written, err := cursor.AppendText(nil)
		require.NoError(t, err)
		require.NoError(t, again.UnmarshalText(written))
		require.Equal(t, cursor, again)
	})
}
