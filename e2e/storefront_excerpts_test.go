package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The examples are compiled and run by other tests. This one keeps the pages that quote them true.
func TestPagesQuoteTheirExamples(t *testing.T) {
	squeeze := func(code []byte) string { return strings.Join(strings.Fields(string(code)), " ") }
	for page, example := range map[string]string{"storefront.md": "storefront", "adding-a-module.md": "points"} {
		files, err := filepath.Glob("../docs/" + example + "/*")
		require.NoError(t, err)
		var source string
		for _, file := range files {
			content, err := os.ReadFile(file)
			require.NoError(t, err)
			source += squeeze(content)
		}
		text, err := os.ReadFile("../docs/" + page)
		require.NoError(t, err)
		blocks := regexp.MustCompile("(?s)```(?:go|js)\n(.*?)```").FindAllSubmatch(text, -1)
		require.NotEmpty(t, blocks, page)
		for _, block := range blocks {
			require.True(t, strings.Contains(source, squeeze(block[1])), "docs/%s has no such code as %s shows:\n%s", example, page, block[1])
		}
	}
}
