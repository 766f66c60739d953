package main

func inboxErrands() []errand {
	const (
		all     = inboxPath + "/messages"
		one     = all + "/{message}"
		user    = inboxPath + "/users/{user}"
		own     = user + "/messages/{message}"
		message = `{"title":"{title}","body":"{text}","link":"/orders/{price}"`
	)
	return []errand{
		{
			{request: "POST " + all, note: "personal", body: message + `,"user_ids":["{user}"]}`, status: 201, want: `"published"`, makes: "message=id"},
			{request: "GET " + user + "/messages", note: "cold", over: "message", want: `"unread":1,`},
			{request: "GET " + user + "/messages", warm: true, over: "message", want: `"unread":1,`},
			{request: "GET " + user + "/stream", note: "to its first frame", kind: endlessAnswer, over: "message", want: "event: unread"},
			{request: "POST " + own + "/read", over: "message", want: `"read":true`},
			{request: "GET " + user + "/unread", note: "cold", over: "message", want: `"unread":0,`},
			{request: "GET " + user + "/unread", warm: true, over: "message", want: `"unread":0,`},
			{request: "POST " + own + "/unread", over: "message", want: `"read":false`},
			{request: "GET " + user + "/messages?unread=true", note: "cold", over: "message", want: `"read":false`},
			{request: "POST " + user + "/read-all", over: "message", want: `"as_of"`},
			{request: "GET " + one, over: "message", want: `"read_count":1`},
			{request: "GET " + all + "?kind=personal", want: `"read_count":1`, most: 200},
			{request: "PATCH " + one, body: `{"title":"Edited: {title}"}`, over: "message", want: `"Edited`},
			{request: "DELETE " + own, over: "message", want: `"hidden":true`},
		},
		{
			{request: "POST " + all, note: "a draft broadcast", body: message + `,"segment":"crowd","draft":true}`, status: 201, want: `"draft"`, makes: "message=id"},
			{request: "POST " + one + "/publish", over: "message", want: `"published"`},
			{request: "GET " + all, want: `"broadcast"`, most: 200},
			{request: "POST " + one + "/withdraw", over: "message", want: `"withdrawn"`},
		},
		{
			{request: "POST " + all, body: message + `,"segment":"member"}`, status: 201, setUp: 10},
			{request: "GET " + user + "/messages?segment=member", note: "cold", want: `"broadcast"`},
		},
		{{request: "GET " + inboxPath + "/users/{stored}/messages", want: `"unread":1,`}},
	}
}
