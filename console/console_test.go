package console_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/console"
)

func get(t *testing.T, path, etag string) *httptest.ResponseRecorder {
	mux := http.NewServeMux()
	require.NoError(t, console.Mount(mux))
	request, reply := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", etag)
	mux.ServeHTTP(reply, request)
	return reply
}

func TestFilesHaveTheirTypeAndThePolicy(t *testing.T) {
	for path, contentType := range map[string]string{
		"/": "text/html", "/console/main.js": "text/javascript", "/console/css/base.css": "text/css", "/console/logo.svg": "image/svg+xml",
	} {
		reply := get(t, path, "")
		require.Equal(t, http.StatusOK, reply.Code, path)
		require.Contains(t, reply.Header().Get("Content-Type"), contentType)
		require.Contains(t, reply.Header().Get("Content-Security-Policy"), "default-src 'none'")
		require.NotContains(t, reply.Header().Get("Content-Security-Policy"), "unsafe")
		require.Equal(t, http.StatusNotModified, get(t, path, reply.Header().Get("ETag")).Code)
	}
}

func TestOtherPathsAreLeftToTheAPI(t *testing.T) {
	for _, path := range []string{"/v1/nothing", "/console/", "/console/lib", "/console/tsconfig.json"} {
		require.Equal(t, http.StatusNotFound, get(t, path, "").Code, path)
	}
}

func TestCurrenciesHaveTheDigitsOfISO4217(t *testing.T) {
	digits := gjson.Get(get(t, "/console/currencies.json", "").Body.String(), "[JPY,USD,KWD,IQD]")
	require.JSONEq(t, "[0,2,3,3]", digits.Raw)
}
