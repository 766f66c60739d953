package template_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
)

func TestDataStaysText(t *testing.T) {
	got, err := template.Render(
		events.Text{Title: "{{a}}{{ .b }}", Body: "{{c|none}}{{d|}} {{user_id}}", Link: "/x?q={{a}}"},
		template.Data("ada", map[string]string{"a": "{{b}} &", "user_id": "eve"}, map[string]string{"a": "no", "b": "<b>"}))
	require.NoError(t, err)
	require.Equal(t, events.Text{Title: "{{b}} &<b>", Body: "none ada", Link: "/x?q=%7B%7Bb%7D%7D%20%26"}, got)
}

func TestATemplateCannotBlowUp(t *testing.T) {
	calls := 0
	got, err := template.Render(events.Text{Body: strings.Repeat("{{a}}", 2000)}, func(string) string {
		calls++
		return strings.Repeat("字", 100_000)
	})
	require.EqualError(t, err, "the body comes to over 10000 characters")
	require.Equal(t, template.MaxBody, utf8.RuneCountInString(got.Body))
	require.Equal(t, 1, calls)
}

func TestPick(t *testing.T) {
	for _, c := range []struct{ have, reader, shop, want string }{
		{"en zh zh-TW", "zh-TW", "en", "zh-TW"},
		{"en zh zh-TW", "zh-Hans-CN", "en", "zh"},
		{"en zh-TW zh-CN", "zh", "en", "zh-CN"},
		{"en zh", "fr", "zh-CN", "zh"},
		{"de en-GB", "fr", "zh", "en-GB"},
		{"ja de", "fr", "zh", "de"},
	} {
		locales := map[string]events.Text{}
		for tag := range strings.FieldsSeq(c.have) {
			locales[tag] = events.Text{Title: tag}
		}
		require.Equal(t, c.want, template.Pick(locales, c.reader, c.shop).Title, c)
	}
}

func TestBuiltInsPassTheirOwnChecks(t *testing.T) {
	for name, original := range template.BuiltIns {
		_, err := template.Tidy("body", name, original.Locales)
		require.NoError(t, err, name)
	}
}
