package sheet_test

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/sheet"
)

// Any bytes give clean rows in line order, or a refusal that a caller can act on.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"id\n1\n", "sep=;\r\nID;x\r\n\"a\r\nb\";2", "\xff\xfei\x00d\x00\n\x001\x00", "t\nx\tid\n\xb0\xa1\t\"", "id,x\n=\"01\",5\"\n"} {
		f.Add(seed, "utf-8")
		f.Add(seed, "gbk")
	}
	f.Fuzz(func(t *testing.T, file, charset string) {
		rows, err := readAll(strings.NewReader(file), "text/csv; charset="+charset, "id")
		if err != nil {
			require.NotNil(t, problem.Of(err), err)
		}
		last := 1
		for _, row := range rows {
			require.Greater(t, row.Line, last)
			last = row.Line
			require.True(t, utf8.ValidString(row.Get("id")))
			require.False(t, strings.ContainsAny(row.Get("id"), "\x00\r"))
		}
	})
}

// Exported text never starts a formula of the user's, and reads back the same.
func FuzzExportReadsBack(f *testing.F) {
	for _, seed := range []string{"", "杭州 🚚", "0017", "'0017", "'", "''=1", `="1"`, `=HYPERLINK("x")`, "\t1", " a", "a,\"b\"\nc", "7.7E+11", strings.Repeat("1", 300)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.NewReplacer("\r", "\n", "\x00", "").Replace(strings.ToValidUTF8(text, ""))
		for _, text := range []string{text + "1", "x" + text + "y"} { // space at the end is not kept
			var file bytes.Buffer
			w := sheet.NewWriter(&file, "n", "text")
			require.NoError(t, w.Write(sheet.Int(1), sheet.Text(text)))
			require.NoError(t, w.Flush())

			written, err := csv.NewReader(bytes.NewReader(file.Bytes())).ReadAll()
			require.NoError(t, err)
			require.Regexp(t, `^([^=+\-@\t\r\n]|="[^"]*"$)`, written[1][1])

			rows, err := readAll(&file, sheet.ContentType, "text")
			require.NoError(t, err)
			require.Equal(t, text, rows[0].Get("text"))
		}
	})
}
