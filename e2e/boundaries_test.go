package e2e_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const modulePath = "github.com/shopbell/shopbell/"

var (
	ofModule = regexp.MustCompile(`^modules/(\w+)(/events$)?`)
	// What decisions and events may not import: each can do I/O.
	impure = regexp.MustCompile(`^(context|os|io|net/http|database/sql|log/slog|math/rand.*|.*/uptrace/bun.*|` +
		modulePath + `platform/(journal|database|web|bus|host|redis|readmodel|timer))$`)
	readsClock = regexp.MustCompile(`\b(time\.(Now|Since|Until)|clock\.System)\b`)
)

// eachSource visits the Go files, other than tests, under a folder of the project.
func eachSource(t *testing.T, dir string, visit func(file, text string, imports []string)) {
	project, seen := os.DirFS(".."), 0
	require.NoError(t, fs.WalkDir(project, dir, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(project, file)
		require.NoError(t, err)
		parsed, err := parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly)
		require.NoError(t, err)
		var imports []string
		for _, spec := range parsed.Imports {
			imports = append(imports, strings.Trim(spec.Path.Value, `"`))
		}
		seen++
		visit(file, string(text), imports)
		return nil
	}))
	require.Positive(t, seen)
}

func TestAModuleImportsOnlyTheEventsOfAnother(t *testing.T) {
	eachSource(t, "modules", func(file, _ string, imports []string) {
		own := ofModule.FindStringSubmatch(file)[1]
		for _, imported := range imports {
			if other := ofModule.FindStringSubmatch(strings.TrimPrefix(imported, modulePath)); other != nil && other[1] != own {
				require.NotEmpty(t, other[2], "%s imports %s", file, imported)
			}
		}
	})
}

func TestThePlatformKnowsNoModule(t *testing.T) {
	eachSource(t, "platform", func(file, _ string, imports []string) {
		for _, imported := range imports {
			require.NotContains(t, imported, modulePath+"modules/", file)
		}
	})
}

func TestDecisionsDoNoIOAndReadNoClock(t *testing.T) {
	eachSource(t, "modules", func(file, text string, imports []string) {
		// The inbox's live package moves messages between goroutines, and decides nothing.
		if dir := path.Dir(file); strings.Count(dir, "/") == 1 || dir == "modules/inbox/internal/live" {
			return
		}
		require.Empty(t, readsClock.FindString(text), file)
		for _, imported := range imports {
			require.NotRegexp(t, impure, imported, file)
		}
	})
}
