package sheet_test

import (
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/sheet"
)

const (
	head     = "order_id,carrier,tracking_number\n"
	tracking = head + "A1,顺丰,0017\nA2,DHL,42\n"
)

func readAll(body io.Reader, contentType string, required ...string) (rows []sheet.Row, err error) {
	r, err := sheet.NewReader(body, contentType, required...)
	if err != nil {
		return nil, err
	}
	for row, err := range r.Rows() {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func readTracking(body io.Reader, contentType string) ([]sheet.Row, error) {
	return readAll(body, contentType, "order_id", "carrier", "tracking_number")
}

func encode(t *testing.T, enc encoding.Encoding, s string) string {
	t.Helper()
	encoded, err := enc.NewEncoder().String(s)
	require.NoError(t, err)
	return encoded
}

func TestFilesAsPeopleSaveThemReadAsTheCleanOne(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for name, c := range map[string]struct {
		file, contentType string
		first, second     int
	}{
		"clean":             {tracking, "", 2, 3},
		"curl's type":       {tracking, "application/x-www-form-urlencoded", 2, 3},
		"called ASCII":      {tracking, "text/csv; charset=US-ASCII", 2, 3},
		"Excel":             {"\uFEFFShipments, May;;\r\n;;\r\nOrder ID;Carrier;Tracking-Number\r\nA1;顺丰;0017\r\n\r\n;;\r\nA2;DHL;42\r\n;;\r\n", "text/csv", 4, 7},
		"Excel's UTF-16":    {encode(t, utf16, strings.ReplaceAll(tracking, ",", "\t")), "text/csv; charset=utf-8", 2, 3},
		"GBK":               {encode(t, simplifiedchinese.GBK, tracking), `text/csv; charset="GB2312"`, 2, 3},
		"GB18030 as GBK":    {encode(t, simplifiedchinese.GB18030, "\uFEFF🚚\n"+tracking), "text/csv; charset=gbk", 3, 4},
		"mark over charset": {"\uFEFF" + tracking, "text/csv; charset=gbk", 2, 3},
		"CR alone":          {strings.ReplaceAll(tracking, "\n", "\r"), "", 2, 3},
		"sep line":          {"sep=^\n" + strings.ReplaceAll(tracking, ",", "^"), "", 3, 4},
		"quote in title":    {"\"May\n5\" boxes\n" + tracking, "", 4, 5},
		"padded":            {"orderId , carrier,TRACKING NUMBER\n A1\u00a0, \"顺丰\",\t0017 ,,\nA2\u200b,DHL,42", "", 2, 3},
		"wrapped cells":     {"note,\"Tracking\nnumber\",carrier,order_id\n\"a\nb\",0017,顺丰,A1\n,42,DHL,A2\n", "", 3, 5},
		"joined files":      {head + "A1,顺丰,0017\n\uFEFF" + head + "A2,DHL,42\n", "", 2, 4},
		"bare quotes":       {"note," + head + "\n5\" box,A1,\"顺丰\",=\"0017\"\n,A2,DHL,=\"42\"", "", 3, 4},
		"guarded digits":    {head + "A1,顺丰,\"=\"\"0017\"\"\"\nA2,DHL,'42\n", "", 2, 3},
	} {
		t.Run(name, func(t *testing.T) {
			rows, err := readTracking(iotest.OneByteReader(strings.NewReader(c.file)), c.contentType)
			require.NoError(t, err)
			var got [][]any
			for _, row := range rows {
				got = append(got, []any{row.Line, row.Get("order_id"), row.Get("carrier"), row.Get("tracking_number")})
			}
			require.Equal(t, [][]any{{c.first, "A1", "顺丰", "0017"}, {c.second, "A2", "DHL", "42"}}, got)
		})
	}
}

func TestRefusalsNameTheLineAndCause(t *testing.T) {
	longTail := strings.Repeat("A3,DHL,43\n", sheet.MaxRowBytes/5)
	for name, c := range map[string]struct{ file, contentType, want string }{
		"empty":            {"\uFEFF\r\n", "", "the file is empty"},
		"missing column":   {"Title\nOrder ID;Carrier\nA1;DHL\n", "", "no column is named tracking_number;"},
		"duplicate header": {"Title\norder_id,carrier,tracking_number,Order ID\n", "", "line[2]: columns 1 and 4 are both"},
		"too many cells":   {"Title\n" + tracking + "A3,DHL, Express,43\n", "", "line[5]: has 4 cells but the header has 3"},
		"unclosed quote":   {tracking + "A3,\"DHL,43\nA4,DHL,44\n", "", "line[4]: has a quote that is not closed"},
		"and a long file":  {tracking + "A3,\"DHL,43\n" + longTail, "", "line[4]: has a quote that is not closed"},
		"bare, then open":  {tracking + "A3,5\" box,\"43\nA4,DHL,44\n", "", "line[4]: has a quote inside a cell"},
		"row of totals":    {tracking + "合计,,2\n,,\n", "", "line[4]: looks like a row of totals"},
		"NUL":              {tracking + "A3,D\x00HL,43\n", "", "line[4]: holds a NUL"},
		"workbook":         {"PK\x03\x04\x14\x00\x06\x00\xa4", "", "Excel workbook"},
		"undeclared GBK":   {encode(t, simplifiedchinese.GBK, tracking), "text/csv", "line[2]: is not UTF-8; save the file"},
		"GBK after a mark": {"\uFEFF" + encode(t, simplifiedchinese.GBK, tracking), "", "line[2]: is not UTF-8"},
		"wrongly GBK":      {encode(t, charmap.Windows1252, head+"A1,Café,1\n"), "text/csv; charset=gbk", "line[2]: is not gbk"},
		"unknown charset":  {tracking, "text/csv; charset=klingon", `unknown charset "klingon"`},
		"form":             {tracking, "multipart/form-data; boundary=x", "not a form"},
		"endless row":      {tracking + strings.Repeat("x", 2*sheet.MaxRowBytes), "", "line[4]: is over 1 MiB"},
		"endless gap":      {tracking + strings.Repeat("\n", 2*sheet.MaxRowBytes) + "A3,DHL,43\n", "", "empty lines"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := readTracking(strings.NewReader(c.file), c.contentType)
			require.ErrorContains(t, err, c.want)
			require.Equal(t, 4, problem.Of(err).Status/100)
		})
	}
}

func TestABrokenUploadIsNotTakenForAShortFile(t *testing.T) {
	for _, rows := range []int{1, 20_000} {
		cut := strings.NewReader(head + strings.Repeat("A3,DHL,43\n", rows) + `A4,"DH`)
		_, err := readTracking(io.MultiReader(cut, iotest.ErrReader(io.ErrUnexpectedEOF)), "")
		require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	}
}

func TestOtherColumnsAreTemplateData(t *testing.T) {
	rows, err := readAll(strings.NewReader("\tUser ID\tFirst Name\t城市\n0\tu1\t\t杭州\n1\tu2\n"), "", "user_id")
	require.NoError(t, err)
	require.Equal(t, []string{"", "杭州"}, []string{rows[0].Get("first_name"), rows[0].Get("城市")})
	require.Equal(t, []string{"", ""}, []string{rows[1].Get("first_name"), rows[1].Get("城市")})
	require.Empty(t, rows[0].Get("absent"))
}

func TestIDs(t *testing.T) {
	for cell, want := range map[string]string{"7.7E+11": "Excel", "7,70123E+11": "Excel", "1e+15": "Excel", "": "is empty", "a\nb": "line break"} {
		rows, err := readAll(strings.NewReader("user_id;n\n\""+cell+"\";1"), "", "user_id")
		require.NoError(t, err)
		_, err = rows[0].ID("user_id")
		require.ErrorContains(t, err, want)
		require.Equal(t, "body.line[2].user_id", problem.Of(err).Errors[0].Location)
	}
	ids := []string{"0017", "9007199254740993", "7E11", "Total", "a;b", "'t Hart"}
	rows, err := readAll(strings.NewReader("Recipients\nUser ID\n"+strings.Join(ids, "\n")), "", "user_id")
	require.NoError(t, err)
	for i, want := range ids {
		id, err := rows[i].ID("user_id")
		require.NoError(t, err)
		require.Equal(t, want, id)
	}
}

func TestAMillionRowsStreamAndOneMoreIsRefused(t *testing.T) {
	var file []io.Reader
	block := strings.Repeat("user-0123456789,Ada Lovelace\n", 1000)
	for range sheet.MaxRows / 1000 {
		file = append(file, strings.NewReader(block))
	}
	r, err := sheet.NewReader(io.MultiReader(strings.NewReader("user_id,name\n"), io.MultiReader(file...), strings.NewReader(block)), "", "user_id")
	require.NoError(t, err)
	count := 0
	for _, err = range r.Rows() {
		if err == nil {
			count++
		}
	}
	require.Equal(t, sheet.MaxRows, count)
	require.Equal(t, http.StatusRequestEntityTooLarge, problem.Of(err).Status)

	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	require.Less(t, memory.HeapAlloc, uint64(16<<20))
	runtime.KeepAlive(r)
}

func TestARowThatWasCutShortIsNotYielded(t *testing.T) {
	cut := strings.NewReader(head + strings.Repeat("A3,DHL,0017\n", 20_000) + `A4,5" box,00`)
	r, err := sheet.NewReader(io.MultiReader(cut, iotest.ErrReader(io.ErrUnexpectedEOF)), "", "order_id")
	require.NoError(t, err)
	var row sheet.Row
	for row, err = range r.Rows() {
		if err == nil {
			require.Equal(t, "0017", row.Get("tracking_number"))
		}
	}
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
