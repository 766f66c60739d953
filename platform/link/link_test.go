package link

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLinks(t *testing.T) {
	for _, link := range []string{
		"", "https://shop.example/a?b=c#d", "HTTP://shop.example", "/orders/7", "orders/7", "?tab=1", "#top", "/订单?at=12:30",
		"myshop://orders/7", "mailto:help@shop.example", "/sale/50%",
	} {
		require.True(t, Safe(link), link)
	}
	for _, link := range []string{
		"javascript:alert(1)", "JavaScript:alert(1)", " javascript:alert(1)", "java\tscript:alert(1)", "\njavascript:alert(1)",
		"\x01javascript:alert(1)", "javascript://shop.example/%0aalert(1)", "data:text/html,x", "vbscript:x", "file:///x", "blob:https://shop.example/x",
	} {
		require.False(t, Safe(link), link)
	}
}
