package id_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/id"
)

func TestIDsReadBackAndSortByAge(t *testing.T) {
	var last id.ID
	for tick := int64(1); tick < 1<<58; tick += tick/3 + 1 {
		minted := id.New('z', tick)
		require.Equal(t, minted, id.Parse(minted.String()))
		require.EqualValues(t, 'z', minted.Kind())
		require.Greater(t, minted, last)
		require.Greater(t, minted.String(), last.String())
		last = minted
	}
}

func FuzzAnIDHasOneSpelling(f *testing.F) {
	for _, text := range []string{"", "o_1k3f9x2m4a7q", "O_1K3F9X2M4A7Q", "o_000000000000", "o_zzzzzzzzzzzz", "o_1k3f9x2m4a7l", "o-1k3f9x2m4a7q", "o_1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var parsed id.ID
		if parsed.UnmarshalText([]byte(text)) == nil {
			require.Equal(t, text, parsed.String())
		} else {
			require.Zero(t, cmp.Or(parsed, id.Parse(text)))
		}
	})
}

func TestNames(t *testing.T) {
	names := []string{"a b", "用户🔔", strings.Repeat("x", id.MaxName)}
	for _, name := range names {
		require.NoError(t, id.CheckName(name))
	}
	require.Equal(t, names, id.Split(id.Join(names...)))
	for _, name := range []string{"", strings.Repeat("秒", 43), "a\x00", "a\n", "\xff", "a\u200b", id.Join("a", "b")} {
		require.Error(t, id.CheckName(name), "%q", name)
	}
}
