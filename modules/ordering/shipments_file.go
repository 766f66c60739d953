package ordering

import (
	"cmp"
	"io"
	"net/http"
	"strings"

	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/sheet"
)

const (
	maxShipments     = 100_000
	maxShipmentBytes = 128 << 20
)

var errTooManyShipments = problem.New(http.StatusRequestEntityTooLarge, "file_too_large", "The file has over %d rows; split it.", maxShipments)

// shipment is one row of a tracking file.
type shipment struct {
	Line    int
	OrderID string
	Parcel  order.Parcel
	Fault   *problem.Problem
}

// Minted ids have no capitals, so a column that was put in capitals is still clear.
func (s *shipment) id() id.ID { return id.Parse(strings.ToLower(s.OrderID)) }

// stage reads the whole file before anything is shipped, so that one which
// breaks off or is garbled further down changes nothing.
func stage(body io.Reader, contentType string) (staged []shipment, err error) {
	file, err := sheet.NewReader(body, contentType, "order_id", "carrier", "tracking_number")
	if err != nil {
		return nil, err
	}
	firstOf := map[id.ID]int{}
	for row, err := range file.Rows() {
		if err != nil {
			return nil, err
		} else if len(staged) == maxShipments {
			return nil, errTooManyShipments
		}
		s := shipmentOf(row)
		switch first, seen := firstOf[s.id()]; {
		case s.Fault != nil || s.id() == 0:
		case !seen:
			firstOf[s.id()] = len(staged)
		case staged[first].Parcel != s.Parcel:
			// It may be a correction or a second parcel, and guessing wrong would lose a number.
			s.Fault = row.Invalid("order_id", "line %d gives this order another carrier or number; an order has one", staged[first].Line)
		}
		staged = append(staged, s)
	}
	return staged, nil
}

func shipmentOf(row sheet.Row) shipment {
	s := shipment{Line: row.Line}
	name := func(column string) string {
		cell, err := row.ID(column)
		s.Fault = cmp.Or(s.Fault, problem.Of(err))
		return strings.Clone(cell) // a cell keeps its whole row in memory
	}
	s.OrderID = name("order_id")
	s.Parcel = order.Parcel{Carrier: name("carrier"), TrackingNumber: name("tracking_number")}
	return s
}
