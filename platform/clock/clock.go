// Package clock holds the program's notions of time: instants and spans that
// are integers in SQL and text in JSON, and the source of "now".
package clock

import (
	"errors"
	"time"
	_ "time/tzdata" // zones must not depend on the machine
)

// Clock tells the time. Tests pass one that they control.
type Clock func() Time

// System is the machine's clock.
func System() Time { return From(time.Now()) }

// Time is an instant in microseconds since 1970. Zero means "not set".
type Time int64

// From converts a standard time; the zero time gives zero.
func From(t time.Time) Time {
	if t.IsZero() {
		return 0
	}
	return Time(t.UnixMicro())
}

// Std converts to a standard time in UTC.
func (t Time) Std() time.Time { return time.UnixMicro(int64(t)).UTC() }

// Add returns the instant d later.
func (t Time) Add(d Duration) Time { return t + Time(d) }

// Sub returns the span from u to t.
func (t Time) Sub(u Time) Duration { return Duration(t - u) }

// Passed reports whether the time is set, and has come by now.
func (t Time) Passed(now Time) bool { return t != 0 && t <= now }

// Earliest returns the first of the times that are set, or zero.
func Earliest(times ...Time) (first Time) {
	for _, t := range times {
		if t != 0 && (first == 0 || t < first) {
			first = t
		}
	}
	return first
}

func (t Time) String() string { return t.Std().Format(time.RFC3339Nano) }

// AppendText writes RFC 3339 in UTC.
func (t Time) AppendText(b []byte) ([]byte, error) {
	return t.Std().AppendFormat(b, time.RFC3339Nano), nil
}

// UnmarshalText reads RFC 3339.
func (t *Time) UnmarshalText(text []byte) error {
	var std time.Time
	if err := std.UnmarshalText(text); err != nil {
		return errors.New(`expected an RFC 3339 time such as "2030-01-02T15:04:05Z"`)
	}
	// Earlier times would collide with "not set"; later ones could not be written back.
	if std.UnixMicro() <= 0 || std.Year() > 9000 {
		return errors.New("expected a time after the start of 1970 and before the year 9001")
	}
	*t = From(std)
	return nil
}
