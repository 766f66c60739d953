// Package money checks, adds and shows amounts. An amount is an int64 of minor
// units, beside an ISO 4217 code that says how many digits those have.
package money

import (
	"strconv"
	"strings"

	"github.com/bojanz/currency"

	"github.com/shopbell/shopbell/platform/problem"
)

// Max is the largest amount, of either sign: the largest integer that a
// JavaScript client reads exactly.
const Max int64 = 1<<53 - 1

// CheckCurrency refuses, at location, what is not a current ISO 4217 code.
func CheckCurrency(location, code string) error {
	if _, ok := currency.GetDigits(code); !ok {
		return problem.Invalid(location, "%.10q is not a current ISO 4217 code in capitals, such as USD, EUR or CNY", code)
	}
	return nil
}

// AllDigits gives each current code its minor digits in ISO 4217: 0 for JPY, 2 for USD, 3 for KWD.
func AllDigits() map[string]int {
	all := map[string]int{}
	for _, code := range currency.GetCurrencyCodes() {
		digits, _ := currency.GetDigits(code)
		all[code] = int(digits)
	}
	return all
}

// Add returns the sum, or false if it, or a step towards it, is beyond Max.
func Add(amounts ...int64) (sum int64, ok bool) {
	for _, amount := range amounts {
		if sum += amount; !inRange(amount) || !inRange(sum) {
			return 0, false
		}
	}
	return sum, true
}

// Multiply returns price × quantity, or false if any of the three is beyond Max.
func Multiply(price, quantity int64) (product int64, ok bool) {
	if !inRange(price) || !inRange(quantity) || quantity != 0 && abs(price) > Max/abs(quantity) {
		return 0, false
	}
	return price * quantity, true
}

func inRange(n int64) bool { return -Max <= n && n <= Max }

func abs(n int64) int64 { return max(n, -n) }

// Decimal writes an amount in major units for a spreadsheet: "500" for JPY,
// "5.00" for USD. In an unknown currency it stays in minor units.
func Decimal(amount int64, code string) string {
	a, err := currency.NewAmountFromInt64(amount, code)
	if err != nil {
		return strconv.FormatInt(amount, 10)
	}
	return a.Number()
}

// Format writes an amount as a reader in locale ("en", "zh-CN") expects it, with
// all its minor digits. An empty or unknown locale is English.
func Format(amount int64, code, locale string) string {
	a, err := currency.NewAmountFromInt64(amount, code)
	if err != nil { // a code withdrawn since the order was placed
		return strings.TrimSpace(strconv.FormatInt(amount, 10) + " minor units " + code)
	}
	return currency.NewFormatter(currency.NewLocale(locale)).Format(a)
}
