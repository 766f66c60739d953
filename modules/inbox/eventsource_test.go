package inbox_test

import (
	"bufio"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// source reads a stream as a browser's EventSource does.
type source struct {
	t      *testing.T
	header http.Header
	lines  *bufio.Scanner
	close  func() error
	lastID string
}

// listen opens a stream, with headers given as names and values.
func listen(t *testing.T, url string, headers ...string) *source {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	require.NoError(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Close = true
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.Equal(t, "text/event-stream", response.Header.Get("Content-Type"))
	return &source{t: t, header: response.Header, lines: bufio.NewScanner(response.Body), close: response.Body.Close}
}

// follow opens Ann's stream as a member.
func (s shop) follow(lastID string) *source {
	return listen(s.t, s.URL+ann+"/stream?token="+s.token("ann", "member"), "Last-Event-ID", lastID)
}

// next gives the next event as its name and its title, count or id; "heartbeat"; or "end".
func (s *source) next() string {
	var name, data string
	for s.lines.Scan() {
		switch field, value, _ := strings.Cut(s.lines.Text(), ": "); {
		case s.lines.Text() == "":
			return strings.TrimSpace(name + " " + gjson.Get(data, "[title,unread,id].0").String())
		case field == "id":
			s.lastID = value
		case field == "data":
			data = value
		default:
			name = value
		}
	}
	require.NoError(s.t, s.lines.Err())
	return "end"
}

func (s *source) gets(events ...string) *source {
	s.t.Helper()
	for _, want := range events {
		require.Equal(s.t, want, s.next())
	}
	return s
}

// nextNews skips counts, whose number depends on how events were batched.
func (s *source) nextNews() string {
	for {
		if got := s.next(); !strings.HasPrefix(got, "unread") {
			return got
		}
	}
}

func (s *source) hears(events ...string) *source {
	s.t.Helper()
	for _, want := range events {
		require.Equal(s.t, want, s.nextNews())
	}
	return s
}
