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

func (d Duration) String() string {
	text, _ := d.AppendText(nil)
	return string(text)
}

var units = [...]struct {
	size Duration
	name byte
}{{Day, 'd'}, {Hour, 'h'}, {Minute, 'm'}, {Second, 's'}}

// AppendText uses the largest unit that is exact.
func (d Duration) AppendText(b []byte) ([]byte, error) {
	for _, u := range units {
		if d != 0 && d%u.size == 0 {
			return append(strconv.AppendInt(b, int64(d/u.size), 10), u.name), nil
		}
	}
	return append(b, d.Std().String()...), nil
}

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
