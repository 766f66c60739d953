// Package access says who is calling: a holder of an API key, or a shopper with a token.
package access

import (
	"crypto/sha256"
	"strings"
	"sync/atomic"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/deployment"
)

// Scope is a set of roles.
type Scope uint8

// The roles. Every route admits Admin and every GET admits Read; a route names any others.
const (
	Admin Scope = 1 << iota
	Read
	// Storefront is the shop's own server, acting for its shoppers.
	Storefront
	Warehouse
	// Shopper is a browser with a token, on a route whose {user} is the token's.
	Shopper
)

// Caller is who a credential belongs to. It is shared, and must not be changed.
type Caller struct {
	Name  string
	Scope Scope

	// These are set for a shopper.
	User     string
	Segments []string
	Expires  clock.Time
}

// Config holds the credentials.
type Config struct {
	APIKey   string `name:"api-key" placeholder:"KEY" help:"The admin key; better given as SHOPBELL_API_KEY. If not set, one is generated into the data dir."`
	KeysFile string `name:"keys-file" placeholder:"FILE" help:"More keys, one a line: NAME SCOPE KEY. Changes take effect without a restart."`
}

// Guard checks credentials.
type Guard struct {
	// KeyFile is where the admin key is kept, unless it was given.
	KeyFile string

	admin  digest
	file   string
	keys   atomic.Pointer[keyring]
	secret []byte
	now    clock.Clock
}

// Looking up a hash takes no time that depends on the key.
type (
	digest  = [sha256.Size]byte
	keyring map[digest]*Caller
)

// NewGuard loads the keys, and generates the admin key if there is none.
func NewGuard(cfg Config, storage database.Config, d *deployment.Deployment, now clock.Clock) (g *Guard, err error) {
	g = &Guard{secret: []byte(d.Secret), now: now, file: cfg.KeysFile}
	key := strings.TrimSpace(cfg.APIKey) // a secret made from a file often ends in a newline
	if key == "" {
		if g.KeyFile, key, err = storedKey(storage.DataDir); err != nil {
			return nil, err
		}
	}
	g.admin = sha256.Sum256([]byte(key))
	text, err := g.read()
	if err == nil {
		err = g.adopt(text)
	}
	return g, err
}

// Check returns the owner of a key or a token, or nil.
func (g *Guard) Check(credential string) *Caller {
	if caller := (*g.keys.Load())[sha256.Sum256([]byte(credential))]; caller != nil {
		return caller
	}
	return g.CheckToken(credential)
}
