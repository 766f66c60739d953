package main

func hostErrands() []errand {
	errands := []errand{
		{
			{request: "GET /healthz", want: `"ok"`},
			{request: "GET /readyz", want: `"ok"`},
			{request: "GET /metrics", want: "http_requests_total", most: 64},
			{request: "GET /v1/status", want: `"heads"`, most: 500},
			{request: "GET /v1/parked", most: 500},
		},
		{{request: "POST /v1/parked/retry", note: "with nothing parked", want: `"taken":0`, most: 500}},
		{{request: "POST /v1/tokens", body: `{"user_id":"{user}","segments":["member"]}`, status: 201, want: `"token"`}},
	}
	for _, module := range []string{"seckill", "ordering", "notification", "inbox"} {
		feed, found := "GET /v1/"+module+"/events", `"position"`
		most := 500
		if module == "ordering" { // the feeds share their code, so one at full size will do
			most = 0
		}
		errands = append(errands, errand{
			{request: "GET /v1/status", setUp: 1, makes: "head=heads." + module},
			{request: feed + "?limit=1&after={position}", setUp: 200, makes: "stream=items.0.stream correlation=items.0.correlation_id"},
			{request: feed + "?after={position}", want: found, most: most},
			{request: feed + "?stream={stream}", want: found, most: most},
			{request: feed + "?correlation_id={correlation}", want: found, most: most},
		})
	}
	return errands
}
