package clock

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// Duration is a span in microseconds, written like "90s", "1h30m" or "7d".
type Duration int64

// Common spans. A Day is always 24 hours; calendar days belong to zones.
const (
	Millisecond Duration = 1000
	Second               = 1000 * Millisecond
	Minute               = 60 * Second
	Hour                 = 60 * Minute
	Day                  = 24 * Hour

	longest = 3650 * Day
)

var errDuration = errors.New(`expected a duration such as "90s", "1h" or "7d", from zero to 3650d`)

// Std converts to a standard duration.
func (d Duration) Std() time.Duration { return time.Duration(d) * time.Microsecond }

// String uses the largest unit that is exact.
func (d Duration) String() string {
	for _, u := range [...]struct {
		size Duration
		name string
	}{{Day, "d"}, {Hour, "h"}, {Minute, "m"}, {Second, "s"}} {
		if d != 0 && d%u.size == 0 {
			return strconv.FormatInt(int64(d/u.size), 10) + u.name
		}
	}
	return d.Std().String()
}

// AppendText writes what String gives.
func (d Duration) AppendText(b []byte) ([]byte, error) { return append(b, d.String()...), nil }

// UnmarshalText reads Go's durations, with whole days allowed in front.
func (d *Duration) UnmarshalText(text []byte) error {
	var total Duration
	rest := string(text)
	days, after, hasDays := strings.Cut(rest, "d")
	if hasDays {
		n, err := strconv.ParseUint(days, 10, 16)
		if err != nil {
			return errDuration
		}
		total, rest = Duration(n)*Day, after
	}
	if rest != "" || !hasDays {
		span, err := time.ParseDuration(rest)
		if err != nil || span < 0 {
			return errDuration
		}
		total += Duration(span.Microseconds())
	}
	if total > longest {
		return errDuration
	}
	*d = total
	return nil
}
