package load

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// jobAgainst posts each request's number to handler.
func jobAgainst(t *testing.T, handler http.HandlerFunc) Job {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Job{
		Address: server.Listener.Addr().String(), Connections: 4, Count: 100, Timeout: time.Minute,
		Build: func(n int, r *Request) {
			r.Method = http.MethodPost
			r.Path = append(r.Path, '/')
			r.Body = strconv.AppendInt(r.Body, int64(n), 10)
		},
	}
}

func TestEveryFramingOfAnAnswerIsRead(t *testing.T) {
	answer := func(n int) string { return strings.Repeat(strconv.Itoa(n), n*50) }
	job := jobAgainst(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		n, _ := strconv.Atoi(string(body))
		switch n % 5 {
		case 0:
			w.WriteHeader(http.StatusNoContent)
			return
		case 1:
			w.Header().Set("Content-Length", strconv.Itoa(len(answer(n))))
		case 2:
			w.Header().Set("Trailer", "Checksum")
			defer w.Header().Set("Checksum", "1")
		case 3:
			w.WriteHeader(http.StatusEarlyHints)
			w.Header().Set("Connection", "close")
		case 4:
			w.Header().Set("Transfer-Encoding", "identity") // ends by closing
		}
		_, _ = io.WriteString(w, answer(n))
	})
	job.Check = func(n, status int, body []byte) error {
		if status == http.StatusOK && string(body) != answer(n) {
			return fmt.Errorf("got %q", body)
		}
		return nil
	}
	result, err := Run(t.Context(), job)
	require.NoError(t, err)
	require.Equal(t, map[int]int{200: 80, 204: 20}, result.Statuses)
}

func TestAFailedCheckEndsTheJob(t *testing.T) {
	wrong := errors.New("wrong answer")
	job := jobAgainst(t, http.NotFound)
	job.Check = func(int, int, []byte) error { return wrong }
	_, err := Run(t.Context(), job)
	require.ErrorIs(t, err, wrong)
}

func TestASilentServerEndsTheJobAtItsTimeout(t *testing.T) {
	job := jobAgainst(t, func(http.ResponseWriter, *http.Request) { <-t.Context().Done() })
	job.Timeout = 200 * time.Millisecond
	_, err := Run(t.Context(), job)
	require.ErrorContains(t, err, "not finished after 200ms")
}

func TestOnlyLoopbackIsAccepted(t *testing.T) {
	for address, ok := range map[string]bool{"127.0.0.1:1": true, "[::1]:1": true, "192.0.2.1:1": false, "shop.invalid:1": false} {
		job := Job{Address: address, Connections: 1, Count: 1, Timeout: time.Second}
		require.Equal(t, ok, job.validate() == nil, address)
	}
}

func TestPercentilesAreByNearestRank(t *testing.T) {
	result := Result{latencies: []time.Duration{1, 2, 3, 4}}
	for p, want := range map[float64]time.Duration{0: 1, 50: 2, 51: 3, 99: 4, 100: 4} {
		require.Equal(t, want, result.Percentile(p), p)
	}
}

func TestReadingAnAnswerAllocatesNothing(t *testing.T) {
	from := bufio.NewReader(strings.NewReader(strings.Repeat("HTTP/1.1 201 Created\r\ncontent-length: 2\r\n\r\n{}", 101)))
	var r response
	require.Zero(t, testing.AllocsPerRun(100, func() { _ = r.read(from, false) }))
	require.Equal(t, "{}", r.body.String())
}
