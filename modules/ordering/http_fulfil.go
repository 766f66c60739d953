package ordering

import (
	"context"

	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/web"
)

var (
	shipDoc    = orderDoc("A repeat corrects the carrier and number. 409 `order_unpaid`, `order_closed`, `order_refunded`.")
	receiveDoc = orderDoc("Starts the review period; may be repeated. 409 `order_STATUS` if it has not shipped or is refunded.")
	reviewDoc  = orderDoc("Completes a received order. Otherwise 409 `order_STATUS`, unless it repeats the review.")
)

type newParcel struct {
	Carrier        web.Name `json:"carrier"`
	TrackingNumber web.Name `json:"tracking_number"`
}

func (m *module) ship(ctx context.Context, in *struct {
	OrderPath
	Body newParcel
},
) (view, error) {
	return m.change(ctx, in.id(), order.Ship(order.Parcel{Carrier: string(in.Body.Carrier), TrackingNumber: string(in.Body.TrackingNumber)}))
}

func (m *module) receive(ctx context.Context, in *struct {
	OrderPath
	web.NoBody
},
) (view, error) {
	return m.change(ctx, in.id(), order.Receive)
}

type newReview struct {
	Rating int    `json:"rating" minimum:"1" maximum:"5"`
	Text   string `json:"text,omitempty" maxLength:"5000"`
}

func (m *module) review(ctx context.Context, in *struct {
	OrderPath
	Body newReview
},
) (view, error) {
	return m.change(ctx, in.id(), order.Rate(in.Body.Rating, in.Body.Text))
}
