package money_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/money"
	"github.com/shopbell/shopbell/platform/problem"
)

func TestCheckCurrency(t *testing.T) {
	require.NoError(t, money.CheckCurrency("body.currency", "CNY"))
	for _, code := range []string{"", "usd", "RMB", "US", "XXX", "DEM"} {
		require.Equal(t, "body.currency", problem.Of(money.CheckCurrency("body.currency", code)).Errors[0].Location, code)
	}
}

func TestDigitsAreISOsWhereCLDRDiffers(t *testing.T) {
	for want, codes := range map[int][]string{
		0: {"JPY", "KRW", "ISK"},
		2: {"USD", "AFN", "ALL", "COP", "HUF", "IDR", "IRR", "KPW", "LAK", "LBP", "MGA", "MMK", "PKR", "RSD", "SOS", "SYP", "YER"},
		3: {"KWD", "IQD"},
		4: {"CLF"},
	} {
		for _, code := range codes {
			digits, ok := money.AllDigits()[code]
			require.True(t, ok, code)
			require.Equal(t, want, digits, code)
		}
	}
}

func TestArithmeticAgreesWithBigIntegers(t *testing.T) {
	edges := []int64{0, 1, -1, 2, 3, 1 << 32, money.Max / 3, money.Max/3 + 1, money.Max, -money.Max, money.Max + 1, math.MaxInt64, math.MinInt64}
	fits := func(n *big.Int) bool { return n.CmpAbs(big.NewInt(money.Max)) <= 0 }
	for _, a := range edges {
		for _, b := range edges {
			x, y := big.NewInt(a), big.NewInt(b)
			check := func(want *big.Int, got int64, ok bool) {
				require.Equal(t, fits(x) && fits(y) && fits(want), ok, "%d, %d", a, b)
				if ok {
					require.Equal(t, want.Int64(), got)
				}
			}
			sum, ok := money.Add(a, b)
			check(new(big.Int).Add(x, y), sum, ok)
			product, ok := money.Multiply(a, b)
			check(new(big.Int).Mul(x, y), product, ok)
		}
	}
}

func TestAmountsAreShownRightly(t *testing.T) {
	for _, c := range []struct {
		amount                       int64
		code, locale, decimal, shown string
	}{
		{500, "JPY", "en", "500", "¥500"},
		{500, "USD", "en", "5.00", "$5.00"},
		{5000, "KWD", "en", "5.000", "KWD\u00a05.000"},
		{1001, "IQD", "en", "1.001", "IQD\u00a01.001"},
		{123456, "CNY", "zh-CN", "1234.56", "¥1,234.56"},
		{500, "JPY", "zh_cn", "500", "JP¥500"},
		{123456, "EUR", "de", "1234.56", "1.234,56\u00a0€"},
		{-5, "USD", "", "-0.05", "-$0.05"},
		{0, "USD", "xx-nowhere", "0.00", "$0.00"},
		{money.Max, "USD", "en", "90071992547409.91", "$90,071,992,547,409.91"},
		{500, "DEM", "en", "500", "500 minor units DEM"},
	} {
		require.Equal(t, c.decimal, money.Decimal(c.amount, c.code))
		require.Equal(t, c.shown, money.Format(c.amount, c.code, c.locale))
	}
}
