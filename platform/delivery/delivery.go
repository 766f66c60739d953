// Package delivery is what the outside channels share: how one attempt ended,
// and how long to wait before the next.
package delivery

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
	"unicode"
)

const (
	// Timeout bounds one attempt, from dialling to the answer.
	Timeout = 15 * time.Second
	// MaxAttempts is how often a sender that gives up should try. The last
	// attempt comes about three days after the first.
	MaxAttempts = len(schedule) + 1
	// MaxRetryAfter is the longest wait that a receiver can ask for.
	MaxRetryAfter = 24 * time.Hour

	maxErrorRunes = 200
)

// schedule is the wait after each failed attempt, as Standard Webhooks suggests it.
var schedule = [...]time.Duration{
	5 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour,
	10 * time.Hour, 14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

// Result says what follows an attempt. Its values may be stored.
type Result string

// The results of an attempt.
const (
	Delivered Result = "delivered"
	Retry     Result = "retry" // the same message may succeed later
	Stop      Result = "stop"  // it never will
)

// Outcome is how one attempt ended.
type Outcome struct {
	Result Result
	// Error is one short line with no secret in it, or empty when delivered.
	Error string
	// RetryAfter is the wait that the receiver asked for, if any.
	RetryAfter time.Duration
}

// Failed makes the outcome of a failed attempt. It shortens cause, which may
// come from the other side, to a line that every database can store.
func Failed(result Result, cause string) Outcome {
	parts := strings.FieldsFunc(strings.ToValidUTF8(cause, "?"), func(r rune) bool { return !unicode.IsPrint(r) })
	return Outcome{Result: result, Error: fmt.Sprintf("%.*s", maxErrorRunes, strings.Join(parts, " "))}
}

// Backoff is the wait after a message's attempt-th failure, counted from 1, and
// is never less than retryAfter. Past MaxAttempts it stays at a day.
//
// Up to a fifth is added, so that messages which failed together do not return
// together. That jitter comes from id, which keeps the function pure.
func Backoff(id string, attempt int, retryAfter time.Duration) time.Duration {
	wait := max(schedule[min(max(attempt, 1), len(schedule))-1], min(retryAfter, MaxRetryAfter))
	jitter := rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %s", attempt, id)))
	return wait + time.Duration(rand.New(jitter).Int64N(int64(wait/5))).Truncate(time.Millisecond)
}
