// Package console serves the operators' web console: static files, which call the
// public API from the browser with the key that the operator signs in with.
package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/money"
)

//go:embed assets
var assets embed.FS

// With Trusted Types required and no policy allowed, the browser itself refuses to parse a string as markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Package mime would ask the machine, and some Windows registries call a script plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".svg":  "image/svg+xml",
}

// Mount serves the console at /, and its files under /console/.
func Mount(mux *http.ServeMux) error {
	// Browsers know the digits that a currency is usually shown with, which are not always ISO 4217's.
	digits, err := json.Marshal(money.AllDigits(), json.Deterministic(true))
	if err != nil {
		return err
	}
	mux.Handle("GET /console/currencies.json", file("currencies.json", digits))
	return fs.WalkDir(assets, "assets", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		route := "/console" + strings.TrimPrefix(name, "assets")
		if name == "assets/index.html" {
			route = "/{$}"
		}
		content, err := assets.ReadFile(name)
		mux.Handle("GET "+route, file(name, content))
		return err
	})
}

// file has the browser check its copy on each use, so that an upgrade never mixes old scripts with new.
func file(name string, content []byte) http.HandlerFunc {
	tag := fmt.Sprintf(`"%.12x"`, sha256.Sum256(content))
	return func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Type", contentTypes[path.Ext(name)])
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-cache")
		header.Set("ETag", tag)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}
}
