package main

import (
	"fmt"
	"slices"
)

func seckillErrands(sales int) []errand {
	const (
		one   = "/v1/seckill/sales/{sale}"
		buy   = "POST " + one + "/reservations"
		terms = `{"id":"{user}","title":"{title}","currency":"USD","pay_within":"` + longEnough + `","queue_limit":50000,` +
			`"items":[{"sku":"a","title":"{title}","price":{price},"stock":0}]`
	)
	open := func(count int) route {
		return route{request: "POST /v1/seckill/sales", body: terms + "}", status: 201, setUp: count, makes: "sale=id"}
	}
	buying := func(count int, where string) errand {
		return errand{
			open(count),
			{request: buy, note: "sold out, " + where, body: `{"user_id":"{user}"}`, status: 409, want: `"sold_out"`},
			{request: "POST " + one + "/stock", body: `{"sku":"a","delta":1000000}`, setUp: count},
			{request: buy, note: "win, " + where, body: `{"user_id":"{user}"}`, status: 201, want: `"held"`, makes: "won=id"},
			{request: buy + "/batch", note: where, body: `{"requests":[{rows}]}`, row: `{"user_id":"{user}b"},`, want: `"held"`, most: 32},
			{request: "GET " + one, note: where, want: `"available"`},
		}
	}
	return []errand{
		slices.Concat(buying(1, "one sale"), errand{
			{request: buy, note: "win with a key", body: `{"user_id":"{user}k"}`, keyed: true, status: 201, want: `"held"`},
			{request: buy, note: "at the limit", body: `{"user_id":"{user}"}`, over: "won", status: 409, want: `"limit_reached"`},
			{request: "GET " + one + "/reservations", want: `"held"`},
			{request: "GET " + one + "/reservations?user_id={user}", over: "won", want: `"held"`},
		}),
		buying(sales, fmt.Sprint(sales, " sales")),
		{
			open(1),
			{request: buy, note: "join the queue", body: `{"user_id":"{user}","wait":true}`, status: 202, want: `"waiting"`, makes: "rid=id"},
			{request: "GET " + one + "/reservations/{rid}", over: "rid", want: `"place"`},
			{request: "DELETE " + one + "/reservations/{rid}", over: "rid", want: `"left"`},
		},
		{
			{request: "POST /v1/seckill/sales", body: terms + `,"starts_at":"` + farOff + `"}`, status: 201, want: `"scheduled"`, makes: "sale=id"},
			{request: "GET /v1/seckill/sales", want: `"available"`},
			{request: "PUT " + one + "/reminders/{user}", over: "sale", want: `"set":true`},
			{request: "DELETE " + one + "/reminders/{user}", over: "sale", want: `"set":false`},
			{request: "PATCH " + one, body: `{"starts_at":"{began}"}`, over: "sale", want: `"open"`},
			{request: "POST " + one + "/stock", body: `{"sku":"a","delta":3}`, over: "sale", want: `"stock":3`},
			{request: "POST " + one + "/pause", over: "sale", want: `"paused"`},
			{request: "POST " + one + "/resume", over: "sale", want: `"open"`},
			{request: "POST " + one + "/end", over: "sale", want: `"ended"`},
		},
	}
}
