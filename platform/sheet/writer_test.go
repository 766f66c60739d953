package sheet_test

import (
	"bytes"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/sheet"
)

func TestCellsAsExcelNeedsThem(t *testing.T) {
	for want, cell := range map[string]sheet.Cell{
		"杭州":                      sheet.Text("杭州"),
		"42":                      sheet.Text("42"),
		`"=""0017"""`:             sheet.Text("0017"),
		`"=""9007199254740993"""`: sheet.Text("9007199254740993"),
		`"=""1-2"""`:              sheet.Text("1-2"),
		`"=""12E3"""`:             sheet.Text("12E3"),
		"'=1+1":                   sheet.Text("=1+1"),
		"'+8613800000000":         sheet.Text("+8613800000000"),
		"'-2":                     sheet.Text("-2"),
		"'@home":                  sheet.Text("@home"),
		"'\t=1":                   sheet.Text("\t=1"),
		"\"'\r\n=1\"":             sheet.Text("\r=1"),
		"\"a,\r\n\"\"b\"\"\"":     sheet.Text("a,\n\"b\""),
		"-500":                    sheet.Int(-500),
		"-5.00":                   sheet.Decimal("-5.00"),
		"'=2+2":                   sheet.Decimal("=2+2"),
		"2027-01-02T04:00:00Z":    sheet.Time(time.Date(2027, 1, 2, 12, 0, 0, 0, time.FixedZone("", 8*3600))),
		"":                        sheet.Time(time.Time{}),
	} {
		var file bytes.Buffer
		w := sheet.NewWriter(&file, "n", "value")
		require.NoError(t, w.Write(sheet.Int(1), cell))
		require.NoError(t, w.Flush())
		require.Equal(t, "\uFEFFn,value\r\n1,"+want+"\r\n", file.String())
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	client, to := io.Pipe()
	require.NoError(t, client.Close())
	require.ErrorIs(t, sheet.NewWriter(to, "id").Flush(), io.ErrClosedPipe)
}
