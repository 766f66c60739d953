package clock_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/clock"
)

func at(t *testing.T, text string) (parsed clock.Time) {
	require.NoError(t, parsed.UnmarshalText([]byte(text)))
	return parsed
}

func TestNextMidnight(t *testing.T) {
	for _, c := range []struct{ why, zone, from, want string }{
		{"from midnight itself", "UTC", "2030-12-31T00:00:00Z", "2031-01-01T00:00:00Z"},
		{"from just before", "Asia/Kathmandu", "2030-06-03T23:59:59.999999+05:45", "2030-06-04T00:00:00+05:45"},
		{"23 hours", "Europe/Berlin", "2024-03-31T00:00:00+01:00", "2024-04-01T00:00:00+02:00"},
		{"25 hours", "Europe/Berlin", "2024-10-27T00:00:00+02:00", "2024-10-28T00:00:00+01:00"},
		{"midnight is skipped", "America/Sao_Paulo", "2018-11-03T12:00:00-03:00", "2018-11-04T01:00:00-02:00"},
		{"the last hour repeats", "America/Sao_Paulo", "2019-02-16T23:30:00-02:00", "2019-02-17T00:00:00-03:00"},
		{"midnight repeats", "America/Havana", "2023-11-04T12:00:00-04:00", "2023-11-05T00:00:00-04:00"},
		{"between its repeats", "America/Havana", "2023-11-05T00:30:00-04:00", "2023-11-06T00:00:00-05:00"},
		{"a whole day is skipped", "Pacific/Apia", "2011-12-29T12:00:00-10:00", "2011-12-31T00:00:00+14:00"},
		{"a leap year ends, past the listed changes", "Europe/Berlin", "2040-12-31T12:00:00+01:00", "2041-01-01T00:00:00+01:00"},
	} {
		zone, err := clock.Zone(c.zone)
		require.NoError(t, err)
		require.Equal(t, at(t, c.want).String(), clock.NextMidnight(at(t, c.from), zone).String(), c.why)
	}
}

func TestAZoneMeansTheSameOnEveryMachine(t *testing.T) {
	for _, name := range []string{"", "Local", "Mars/Olympus", "+08:00"} {
		_, err := clock.Zone(name)
		require.ErrorContains(t, err, "IANA", name)
	}
}

func TestTimesAsText(t *testing.T) {
	require.Equal(t, "2030-06-03T04:00:00.25Z", at(t, "2030-06-03T12:00:00.25+08:00").String())
	for _, text := range []string{"", "2030-06-03", "2030-06-03T12:00:00", "1970-01-01T00:00:00Z", "9999-12-31T23:59:59-12:00"} {
		require.Error(t, new(clock.Time).UnmarshalText([]byte(text)), text)
	}
}

func TestDurationsAsText(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0s": 0, "90s": 90 * time.Second, "1.5s": 1500 * time.Millisecond, "1h30m": 90 * time.Minute, "7d": 168 * time.Hour, "1d12h": 36 * time.Hour,
	} {
		var d, again clock.Duration
		require.NoError(t, d.UnmarshalText([]byte(text)))
		require.Equal(t, want, d.Std())
		require.NoError(t, again.UnmarshalText([]byte(d.String())))
		require.Equal(t, d, again)
	}
	for _, text := range []string{"", "5", "d", "-1s", "-1d", "1d-1h", "3651d", "99999999999h", "soon"} {
		require.Error(t, new(clock.Duration).UnmarshalText([]byte(text)), text)
	}
}
