package ordering

import (
	"context"
	"crypto/sha256"
	"strconv"

	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

// A file is committed this many rows at a time, so that payments get their turn in between.
const shipmentsAtOnce = 1000

// What a row did.
const (
	rowShipped   = "shipped"
	rowCorrected = "corrected"
	rowUnchanged = "unchanged"
	rowRefused   = "refused"
)

var shipmentsDoc = web.Doc("Takes CSV with the columns `order_id`, `carrier` and `tracking_number`, up to 100,000 rows. " +
	"A bad row is refused alone, by its line. A file that cannot be read (413, 415, 422) ships nothing.")

type shipmentReport struct {
	Shipped   int              `json:"shipped"`
	Corrected int              `json:"corrected"`
	Unchanged int              `json:"unchanged"`
	Refused   int              `json:"refused"`
	Results   []shipmentResult `json:"results" doc:"In the order of the rows."`
}

type shipmentResult struct {
	Line    int    `json:"line" doc:"In the file, counted from 1."`
	OrderID string `json:"order_id"`
	Outcome string `json:"outcome" enum:"shipped,corrected,unchanged,refused"`
	Code    string `json:"code,omitempty" doc:"Of a refusal, as the route for one order would give it."`
	Detail  string `json:"detail,omitempty"`
}

func (m *module) shipFile(ctx context.Context, _ *struct{}) (report shipmentReport, err error) {
	rows, err := stage(web.Upload(ctx, maxShipmentBytes), web.Header(ctx, "Content-Type"))
	if err != nil {
		return report, err
	}
	digest := sha256.New()
	if err := json.MarshalWrite(digest, rows); err != nil {
		return report, err
	}
	behind, err := m.sales.Behind(ctx)
	if err != nil {
		return report, err
	}
	for from := 0; from == 0 || from < len(rows); from += shipmentsAtOnce {
		part := shipRows(rows[from:min(from+shipmentsAtOnce, len(rows))], behind)
		// Each part has a key of its own, so a retry goes on where the first try was cut off.
		if key := web.Header(ctx, "Idempotency-Key"); key != "" {
			if part.Key, err = web.KeyFor(ctx, strconv.Itoa(from)+":"+key, digest.Sum(nil)); err != nil {
				return report, err
			}
		}
		results, err := journal.Do(ctx, m.journal, part)
		if err != nil {
			return report, err
		}
		report.add(results)
	}
	return report, nil
}

func (r *shipmentReport) add(results []shipmentResult) {
	counts := map[string]*int{rowShipped: &r.Shipped, rowCorrected: &r.Corrected, rowUnchanged: &r.Unchanged, rowRefused: &r.Refused}
	for _, result := range results {
		*counts[result.Outcome]++
	}
	r.Results = append(r.Results, results...)
}

func shipRows(rows []shipment, behind bool) journal.Command[[]shipmentResult] {
	return journal.Command[[]shipmentResult]{
		Weight: len(rows),
		Want: func(tx *journal.Tx) {
			for i := range rows {
				orders.Want(tx, rows[i].id())
			}
		},
		Decide: func(tx *journal.Tx) ([]shipmentResult, error) {
			results := make([]shipmentResult, len(rows))
			for i, row := range rows {
				outcome, err := shipRow(tx, row)
				results[i] = shipmentResult{Line: row.Line, OrderID: row.OrderID, Outcome: outcome}
				if p := problem.Of(orPending(err, row.id(), behind)); p != nil {
					results[i].Code, results[i].Detail = p.Code, p.Detail
				}
			}
			return results, nil
		},
	}
}

func shipRow(tx *journal.Tx, row shipment) (outcome string, refusal error) {
	if row.Fault != nil {
		return rowRefused, row.Fault
	}
	facts, err := apply(tx, row.id(), order.Ship(row.Parcel))
	if err != nil {
		return rowRefused, err
	}
	for _, fact := range facts {
		switch fact.(type) {
		case events.Shipped:
			return rowShipped, nil
		case events.TrackingCorrected:
			return rowCorrected, nil
		}
	}
	return rowUnchanged, nil
}
