package main

func orderingErrands() []errand {
	const (
		orders   = "/v1/ordering/orders"
		payments = "/v1/ordering/payments"
		one      = orders + "/{order}"
		cart     = `{"user_id":"{user}","currency":"USD","pay_within":"` + longEnough + `",` +
			`"items":[{"sku":"a","title":"{title}","price":{price},"quantity":1}]}`
		payment = `{"payment_id":"{user}","amount":{price},"currency":"USD"}`
	)
	return []errand{
		{
			{request: "POST " + orders, body: cart, status: 201, want: `"unpaid"`, makes: "order=id"},
			{request: "GET " + one, note: "cold", over: "order", want: `"unpaid"`},
			{request: "GET " + one, warm: true, over: "order", want: `"unpaid"`},
			{request: "PUT " + one + "/checkout", body: `{"address":"{title}","lock":true}`, over: "order", want: `"address"`},
			{request: "POST " + one + "/payments", body: payment, over: "order", want: `"accepted"`},
			{request: "GET " + orders, want: `"paid"`},
			{request: "GET " + orders + "?user_id={user}", over: "order", want: `"paid"`},
			{request: "GET " + orders + "?payment_id={user}", over: "order", want: `"paid"`},
			{request: "GET " + orders + "?status=paid", want: `"paid"`},
			{request: "GET " + orders + "?from={began}", want: `"paid"`},
			{request: "GET " + payments, want: `"accepted"`},
			{request: "GET " + orders + "?from={began}", note: "as CSV", kind: csvAnswer, over: "order", most: 2},
			{request: "GET " + payments + "?from={began}", note: "as CSV", kind: csvAnswer, over: "order", most: 2},
			{request: "POST " + one + "/ship", body: `{"carrier":"DHL","tracking_number":"{price}"}`, over: "order", want: `"shipped"`},
			{
				request: "POST /v1/ordering/shipments", body: "order_id,carrier,tracking_number\n{rows}", row: "{order},顺丰,{user}\n",
				over: "order", want: `"outcome":"corrected"`, most: 40,
			},
			{request: "POST " + one + "/receive", over: "order", want: `"received"`},
			{request: "POST " + one + "/review", body: `{"rating":5,"text":"{text}"}`, over: "order", want: `"completed"`},
			{request: "POST " + one + "/refunds", body: `{"refund_id":"r","payment_id":"{user}"}`, over: "order", want: `"status":"refunded"`},
		},
		{
			{request: "POST /v1/seckill/sales", setUp: 1, status: 201, makes: "sale=id", body: `{"id":"{user}","title":"{title}","currency":"USD",` +
				`"pay_within":"` + longEnough + `","items":[{"sku":"a","title":"{title}","price":1,"stock":1000000}]}`},
			{request: "POST /v1/seckill/sales/{sale}/reservations", body: `{"user_id":"{user}"}`, status: 201, setUp: asACell, makes: "order=order_id"},
			{request: "GET " + orders + "?sale_id={sale}", want: `"unpaid"`},
			{request: "POST " + one + "/cancel", body: `{"reason":"{title}"}`, over: "order", want: `"cancelled"`},
			{request: "POST " + one + "/payments", note: "late", body: payment, over: "order", want: `"refund_due"`},
			{request: "GET " + orders + "?refund_due=true", want: `"refund_due":true`},
			{request: "GET " + payments + "?sale_id={sale}", want: `"late"`},
		},
		{{request: "GET " + orders + "?user_id={stored}", want: `"unpaid"`}},
	}
}
