package clock

import (
	"fmt"
	"time"

	"github.com/shopbell/shopbell/platform/cache"
)

// Loading a zone parses its rules, which is too slow to do for each decision.
var zones = cache.New[*time.Location](2048, nil)

// Zone returns the IANA zone of that name. It refuses "" and "Local", which
// would mean something else on another machine.
func Zone(name string) (*time.Location, error) {
	if zone, ok := zones.Get(name); ok {
		return zone, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("unknown time zone %q: expected an IANA name such as Europe/Berlin", name)
	}
	zones.Set(name, zone)
	return zone, nil
}

// NextMidnight returns the first instant of the calendar day after t's, in zone.
func NextMidnight(t Time, zone *time.Location) Time {
	at := t.Std().In(zone)
	year, month, day := at.Date()
	tomorrow := time.Date(year, month, day+1, 0, 0, 0, 0, time.UTC)
	// Walk the zone's periods, as some zones skip or repeat midnight itself.
	for {
		_, offset := at.Zone()
		midnight := tomorrow.Add(-time.Duration(offset) * time.Second)
		if !midnight.After(at) {
			return From(at)
		}
		_, end := at.ZoneBounds()
		if !end.After(at) || midnight.Before(end) {
			return From(midnight)
		}
		at = end
	}
}
