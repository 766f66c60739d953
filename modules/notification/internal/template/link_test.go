package template

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/notification/events"
)

func TestALinkIsCheckedWithItsFallbacks(t *testing.T) {
	for _, link := range []string{"/a/{{x}}", "/a/{{x|b}}", "https://shop.example/?from={{x|}}"} {
		require.NoError(t, Check("body", events.Text{Link: link}, nil), link)
	}
	for _, link := range []string{"/a/{{x|b c}}", "/a/{{x|b\u0007}}", "java{{x|script}}:alert(1)", "{{x|/a}}"} {
		require.ErrorContains(t, Check("body", events.Text{Link: link}, nil), "body.link", link)
	}
}
