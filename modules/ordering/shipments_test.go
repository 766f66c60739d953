package ordering_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
)

const (
	shipments = base + "/shipments"
	header    = "order_id,carrier,tracking_number\n"
)

func (s *shop) upload(file string) *testkit.Reply {
	s.t.Helper()
	return s.With("Content-Type", "text/csv").Post(shipments, file)
}

func TestATrackingFileFromExcel(t *testing.T) {
	s := open(t)
	a, b, sent, unpaid := s.paid(nil), s.paid(nil), s.shipped(), s.place(nil)
	file := "\uFEFF" + strings.Join([]string{
		"Parcels of 3 June;;", "Order ID;Carrier;Tracking Number", ";;",
		idOf(a) + ";顺丰;0017", "",
		idOf(b) + ";DHL;7.7E+11",
		strings.ToUpper(idOf(sent)) + ";DHL;2",
		idOf(unpaid) + ";DHL;3",
		"nonsense;DHL;4",
		idOf(a) + ";顺丰;0017",
		idOf(a) + ";顺丰;0018",
		idOf(b) + ";;5",
	}, "\r\n")
	report := s.upload(file).Is(200).Has(M{
		"shipped": 1, "corrected": 1, "unchanged": 1, "refused": 5,
		"results.#.line":    []int{4, 6, 7, 8, 9, 10, 11, 12},
		"results.#.outcome": []string{"shipped", "refused", "corrected", "refused", "refused", "unchanged", "refused", "refused"},
		"results.#.code":    []string{"invalid_input", "order_unpaid", "order_not_found", "invalid_input", "invalid_input"},
	})
	require.Contains(t, report.Str("results.1.detail"), "scientific notation")
	require.Contains(t, report.Str("results.6.detail"), "line 4")
	s.Get(a).Has(M{"status": "shipped", "carrier": "顺丰", "tracking_number": "0017"})
	s.Get(b).Has(M{"status": "paid"})

	s.upload(file).Has(M{"shipped": 0, "corrected": 0, "unchanged": 3})
	s.logs(a, "order.placed", "order.paid", "order.shipped")
	require.Equal(t, s.Get(sent).Str("correlation_id"), s.log(sent).Str("items.3.correlation_id"))
}

func TestGBKIsReadOnlyWhenDeclared(t *testing.T) {
	s := open(t)
	order := s.paid(nil)
	file := header + idOf(order) + ",\xcb\xb3\xb7\xe1,1\n"
	refusal := s.upload(file)
	require.Equal(t, 4, refusal.Status/100)
	require.Contains(t, strings.ToLower(refusal.Str("detail")), "gbk")
	s.With("Content-Type", "text/csv; charset=gbk").Post(shipments, file).Is(200).Has(M{"shipped": 1})
	s.Get(order).Has(M{"carrier": "顺丰"})
}

func TestAFileThatCannotBeReadShipsNothing(t *testing.T) {
	s := open(t)
	order := s.paid(nil)
	good := header + idOf(order) + ",DHL,1\n"
	s.upload(good + strings.Repeat("x,DHL,1\n", 2000) + "x,DHL,1,too,many\n").Invalid("line[2003]")
	s.upload(good+strings.Repeat("x,DHL,1\n", 100_000)).Refuses(413, "file_too_large")
	s.upload("order_id,carrier\n").Invalid("tracking_number")
	s.upload("").Invalid("empty")
	s.upload(header).Is(200).Has(M{"results": []M{}})
	s.Get(order).Has(M{"status": "paid"})
}

func TestAKeyedFileIsShippedOnce(t *testing.T) {
	s := open(t)
	first, last := s.paid(nil), s.paid(nil)
	file := header + idOf(first) + ",DHL,1\n" + strings.Repeat("x,DHL,1\n", 1500) + idOf(last) + ",DHL,2\n"
	send := func(file string) *testkit.Reply {
		return s.With("Content-Type", "text/csv").Keyed("k").Post(shipments, file)
	}
	report := send(file).Is(200).Has(M{"shipped": 2, "refused": 1500})
	s.Post(last+"/ship", M{"carrier": "DHL", "tracking_number": "corrected"}).Is(200)
	s.Restart()
	require.Equal(t, report.Body, send(file).Is(200).Body)
	send(file+"y,DHL,3\n").Refuses(422, "idempotency_key_reused")
	send(header).Refuses(422, "idempotency_key_reused")
	s.Get(last).Has(M{"tracking_number": "corrected"})
}

func TestAnExportCanBeUploaded(t *testing.T) {
	s := open(t)
	s.Post(s.paid(nil)+"/ship", M{"carrier": "=cmd", "tracking_number": "0017"}).Is(200)
	s.upload(s.With("Accept", "text/csv").Get(orders).Body).Is(200).Has(M{"results.#.outcome": []string{"unchanged"}})
}
