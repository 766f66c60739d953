// Storefront is the least that a shop builds on Shopbell: one page, and three routes behind it.
package main

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"time"
)

//go:embed index.html shop.css shop.js
var page embed.FS

var (
	listen   = flag.String("listen", "127.0.0.1:3000", "the address to serve on")
	shopbell = flag.String("shopbell", "http://127.0.0.1:8080", "Shopbell's address")
	saleID   = flag.String("sale", "spring-drop", "the sale to show")
	apiKey   = os.Getenv("SHOPBELL_API_KEY")
	client   = http.Client{Timeout: 10 * time.Second}
)

func main() {
	flag.Parse()
	if apiKey == "" {
		log.Fatal("set SHOPBELL_API_KEY")
	}
	sale := "/v1/seckill/sales/" + url.PathEscape(*saleID)

	http.HandleFunc("GET /api/sale", func(w http.ResponseWriter, r *http.Request) {
		relay(w, r, sale, "", nil)
	})
	http.HandleFunc("POST /api/buy", func(w http.ResponseWriter, r *http.Request) {
		user := shopper(w, r)
		relay(w, r, sale+"/reservations", user+r.Header.Get("Idempotency-Key"), map[string]any{"user_id": user})
	})
	http.HandleFunc("POST /api/token", func(w http.ResponseWriter, r *http.Request) {
		user := shopper(w, r)
		w.Header().Set("Inbox-URL", *shopbell+"/v1/inbox/users/"+url.PathEscape(user))
		relay(w, r, "/v1/tokens", "", map[string]any{"user_id": user})
	})

	http.Handle("GET /", http.FileServerFS(page))
	log.Printf("the storefront is at http://%s", *listen)
	log.Fatal(http.ListenAndServe(*listen, http.NewCrossOriginProtection().Handler(http.DefaultServeMux)))
}

// shopper stands in for the shop's own sign-in. The id is a hash of the
// session's secret, so knowing someone's id does not let a browser be them.
func shopper(w http.ResponseWriter, r *http.Request) string {
	session, err := r.Cookie("session")
	if err != nil {
		session = &http.Cookie{Name: "session", Value: rand.Text(), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
		http.SetCookie(w, session)
	}
	return fmt.Sprintf("guest-%.12x", sha256.Sum256([]byte(session.Value)))
}

// relay asks Shopbell with the shop's key, and passes its answer on.
func relay(w http.ResponseWriter, r *http.Request, path, idempotencyKey string, body map[string]any) {
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body) // strings alone
	}
	request, err := http.NewRequestWithContext(r.Context(), r.Method, *shopbell+path, bytes.NewReader(data))
	var reply *http.Response
	if err == nil {
		request.Header = http.Header{"Authorization": {"Bearer " + apiKey}, "Content-Type": {"application/json"}, "Idempotency-Key": {idempotencyKey}}
		reply, err = client.Do(request)
	}
	if err != nil {
		log.Print(err)
		http.Error(w, "Shopbell did not answer.", http.StatusBadGateway)
		return
	}
	defer reply.Body.Close()
	w.Header().Set("Content-Type", reply.Header.Get("Content-Type"))
	w.WriteHeader(reply.StatusCode)
	_, _ = io.Copy(w, reply.Body) // the browser may have gone
}
