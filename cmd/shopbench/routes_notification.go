package main

func notificationErrands() []errand {
	const (
		all      = notificationPath + "/notifications"
		one      = all + "/{notification}"
		user     = notificationPath + "/users/{user}"
		template = notificationPath + "/templates/{user}"
		create   = "POST " + notificationPath + "/campaigns"
		campaign = notificationPath + "/campaigns/{campaign}"
		message  = `"title":"{title}","body":"{text}","link":"/sales/{price}"`
		send     = `{"user_id":"{user}",` + message
		later    = `,"send_at":"` + farOff + `"}`
		locales  = `{"locales":{"en":{"title":"Hello {{first_name}}","body":"{text}"},"zh":{"title":"你好，{{first_name}}"}}}`
	)
	return []errand{
		{
			{request: "POST " + all, body: send + "}", status: 201, want: `"accepted"`, makes: "notification=id"},
			{request: "PUT " + user, body: `{"locale":"zh-CN","daily_cap":1}`, over: "notification", want: `"zh-CN"`},
			{request: "POST " + all, note: "at the cap", body: send + "}", over: "notification", status: 201, want: `"daily_cap"`},
			{request: "GET " + user + "/quota", note: "cold", over: "notification", want: `"limit":1`},
			{request: "GET " + user + "/quota", warm: true, over: "notification", want: `"limit":1`},
			{request: "GET " + user, over: "notification", want: `"zh-CN"`},
			{request: "GET " + user + "/notifications", over: "notification", want: `"delivered"`},
			{request: "GET " + one, over: "notification", want: `"delivered"`},
			{request: "GET " + all, want: `"suppressed"`},
			// A delivery can fail only on an outside channel, and the default settings have none.
			{request: "POST " + one + "/retry", note: "refused", over: "notification", status: 409, want: `"nothing_failed"`},
		},
		{{request: "POST " + all + "/batch", body: `{"requests":[{rows}]}`, row: send + "},", want: `"accepted"`, most: 32}},
		{
			{request: "POST " + all, note: "for later", body: send + `,"dedupe_key":"k"` + later, status: 201, want: `"scheduled"`, makes: "notification=id"},
			{request: "GET " + all + "?status=scheduled", want: `"scheduled"`},
			{request: "PATCH " + one, body: `{"send_at":"2998-01-01T00:00:00Z"}`, over: "notification", want: `"2998-`},
			{request: "DELETE " + one, over: "notification", want: `"cancelled"`},
		},
		{ // A shop may have only 1,000 templates.
			{request: "PUT " + template, body: locales, want: `"first_name"`, makes: "name=name", most: 500},
			{request: "GET " + template, over: "name", most: 500, want: `"first_name"`},
			{request: "GET " + notificationPath + "/templates", want: `"order_paid"`, most: 500},
			{request: "POST " + all, note: "from a template", body: `{"user_id":"{user}","template":"{name}","data":{"first_name":"{title}"}}`, status: 201, want: `"accepted"`},
			{request: "DELETE " + template, over: "name", most: 500},
		},
		{
			{request: create, body: `{"user_ids":["{user}"],` + message + later, status: 201, want: `"scheduled"`, makes: "campaign=id"},
			{request: "GET " + campaign, over: "campaign", want: `"pending":1`},
			{request: "GET " + notificationPath + "/campaigns", want: `"scheduled"`},
			{request: "DELETE " + campaign, over: "campaign", want: `"status":"cancelled"`},
		},
		{
			{request: create, body: `{"draft":true,` + message + later, status: 201, setUp: 32, makes: "campaign=id"},
			{request: "POST " + campaign + "/recipients", body: "user_id\n{user}first\n", setUp: 32}, // so that each can start
			{request: "POST " + campaign + "/recipients", body: "user_id,name\n{rows}", row: "{user},{title}\n", most: 32},
			{request: "POST " + campaign + "/start", over: "campaign", want: `"scheduled"`, most: 32},
		},
		{{request: "GET " + notificationPath + "/users/{stored}/notifications?sale_id=history", want: `"order_placed"`}},
	}
}
