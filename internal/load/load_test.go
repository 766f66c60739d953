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
	"sync"
	"sync/atomic"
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

func TestAPoolKeepsItsConnectionsBetweenJobs(t *testing.T) {
	var peers sync.Map
	var opened atomic.Int64
	job := jobAgainst(t, func(_ http.ResponseWriter, r *http.Request) {
		if _, known := peers.LoadOrStore(r.RemoteAddr, true); !known {
			opened.Add(1)
		}
	})
	job.Pool = new(Pool)
	defer job.Pool.Close()
	for range 3 {
		_, err := Run(t.Context(), job)
		require.NoError(t, err)
	}
	require.EqualValues(t, job.Connections, opened.Load())
}

func TestABoxedJobSendsItsLeastAndSkipsNoNumber(t *testing.T) {
	job := jobAgainst(t, http.NotFound)
	job.Box, job.Each = time.Nanosecond, 3
	result, err := Run(t.Context(), job)
	require.NoError(t, err)
	require.Equal(t, map[int]int{404: 12}, result.Statuses)
}

func TestAtAFixedRateWaitingForAConnectionCountsAsLatency(t *testing.T) {
	const stall = 20 * time.Millisecond
	first := sync.OnceFunc(func() { time.Sleep(stall) })
	job := jobAgainst(t, func(http.ResponseWriter, *http.Request) { first() })
	job.Connections, job.Count, job.Rate = 1, 51, 1000
	result, err := Run(t.Context(), job)
	require.NoError(t, err)
	require.GreaterOrEqual(t, result.Latencies[1], stall-time.Millisecond)
	require.GreaterOrEqual(t, result.Elapsed, 50*time.Millisecond)
}

func TestAnEndlessAnswerIsReadUpToItsMark(t *testing.T) {
	job := jobAgainst(t, func(w http.ResponseWriter, r *http.Request) {
		for _, part := range []string{"event: un", "read\n\n"} {
			_, _ = io.WriteString(w, part)
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
	job.Build = func(_ int, r *Request) { r.Path, r.Until = append(r.Path, '/'), []byte("unread") }
	result, err := Run(t.Context(), job)
	require.NoError(t, err)
	require.Equal(t, map[int]int{200: 100}, result.Statuses)
}

func TestOnlyLoopbackIsAccepted(t *testing.T) {
	for address, ok := range map[string]bool{"127.0.0.1:1": true, "[::1]:1": true, "192.0.2.1:1": false, "shop.invalid:1": false} {
		job := Job{Address: address, Connections: 1, Count: 1, Timeout: time.Second}
		require.Equal(t, ok, job.validate() == nil, address)
	}
}

func TestPercentilesAreByNearestRank(t *testing.T) {
	result := Latencies{3, 1, 4, 2}
	for p, want := range map[float64]time.Duration{0: 1, 50: 2, 51: 3, 99: 4, 100: 4} {
		require.Equal(t, want, result.Percentile(p), p)
	}
}

func TestReadingAnAnswerAllocatesNothing(t *testing.T) {
	from := bufio.NewReader(strings.NewReader(strings.Repeat("HTTP/1.1 201 Created\r\ncontent-length: 2\r\n\r\n{}", 101)))
	var r response
	require.Zero(t, testing.AllocsPerRun(100, func() { _ = r.read(from, &Request{}) }))
	require.Equal(t, "{}", r.body.String())
}
