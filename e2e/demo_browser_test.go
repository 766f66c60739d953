//go:build servers

package e2e_test

import "testing"

func TestDemoLinkSignsIn(t *testing.T) {
	_, _, signIn, _ := startDemo(t)
	b := openTab(t, signIn)
	b.press("Brass counter bell, first casting")
	b.sees("Sold 300")
	b.until(`return !location.href.includes("key")`)
	b.ask("Top up", "Units to add", "10")
	b.sees("Held, not yet paid 10")
}
