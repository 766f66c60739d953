package template

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/cache"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/money"
)

// AnyLocale is the key of a text that was written for all readers.
const AnyLocale = "und"

// Locale gives a language tag its one spelling: zh_cn is zh-CN.
func Locale(tag string) (string, error) {
	parsed, err := language.Parse(tag)
	if err != nil || parsed == language.Und {
		return "", errors.New("expected a language tag such as en or zh-CN")
	}
	return parsed.String(), nil
}

// Pick returns the text nearest to the reader's locale, else to the shop's,
// else to English, else the first. There must be one.
func Pick(locales map[string]events.Text, reader, shop string) events.Text {
	if t, ok := locales[reader]; ok {
		return t
	}
	for _, tag := range [...]string{reader, shop, "en"} {
		for ; ; tag = tag[:strings.LastIndexByte(tag, '-')] {
			if t, ok := locales[tag]; ok {
				return t
			} else if !strings.Contains(tag, "-") {
				break
			}
		}
		sibling := ""
		for have := range locales {
			if languageOf(have) == tag && (sibling == "" || have < sibling) {
				sibling = have
			}
		}
		if sibling != "" {
			return locales[sibling]
		}
	}
	return locales[slices.Min(slices.Collect(maps.Keys(locales)))]
}

func languageOf(tag string) string {
	base, _, _ := strings.Cut(tag, "-")
	return base
}

// Reader writes amounts and times as one user expects them.
type Reader struct {
	Locale string
	Zone   *time.Location
}

// Formatting costs more than the rest of a message, and a sale has few prices.
var prices = cache.New[string](4096, nil)

// Money writes an amount of minor units.
func (r Reader) Money(amount int64, currency string) string {
	key := strconv.FormatInt(amount, 10) + currency + r.Locale
	text, ok := prices.Get(key)
	if !ok {
		text = money.Format(amount, currency, r.Locale)
		prices.Set(key, text)
	}
	return text
}

// Time writes an instant on the reader's clock, and names the zone.
func (r Reader) Time(t clock.Time) string {
	layout := "2006-01-02 15:04 MST"
	switch base := languageOf(r.Locale); {
	case r.Locale == "en-US":
		layout = "Jan 2, 2006, 3:04 PM MST"
	case base == "en":
		layout = "2 Jan 2006, 15:04 MST"
	case base == "zh" || base == "ja":
		layout = "2006年1月2日 15:04 MST"
	}
	return t.Std().In(r.Zone).Format(layout)
}
