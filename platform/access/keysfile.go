package access

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"
	"unicode"
)

const (
	watchEvery = 500 * time.Millisecond
	minKey     = 16
)

var scopeNames = map[string]Scope{"admin": Admin, "read": Read, "storefront": Storefront, "warehouse": Warehouse}

// Watch follows the keys file until ctx ends. It compares the text, which works
// however the file is replaced, and waits until two reads agree, so that a file
// caught half written locks nobody out.
func (g *Guard) Watch(ctx context.Context, log *slog.Logger) {
	if g.file == "" {
		return
	}
	type reading struct{ text, err string }
	var last, handled *reading
	for tick := time.Tick(watchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		text, err := g.read()
		if now := (reading{text, fmt.Sprint(err)}); last == nil || now != *last {
			last = &now
			continue
		} else if last == handled {
			continue
		}
		if handled = last; err == nil {
			err = g.adopt(text)
		}
		if err != nil {
			log.Error("the keys stay as they were", "error", err)
		} else {
			log.Info("keys loaded", "file", g.file, "keys", len(*g.keys.Load())-1)
		}
	}
}

func (g *Guard) read() (string, error) {
	if g.file == "" {
		return "", nil
	}
	text, err := os.ReadFile(g.file)
	if err != nil {
		return "", fmt.Errorf("--keys-file: %w", err)
	}
	return strings.TrimPrefix(string(text), "\ufeff"), nil
}

// adopt replaces the named keys with all of those in text, or with none of them.
func (g *Guard) adopt(text string) error {
	keys := keyring{g.admin: {Name: "admin", Scope: Admin}}
	for i, line := range strings.Split(text, "\n") {
		if err := keys.add(line); err != nil {
			return fmt.Errorf("--keys-file: %s, line %d: %w", g.file, i+1, err)
		}
	}
	g.keys.Store(&keys)
	return nil
}

// add never quotes the line: with its words out of order, any of them may be the key.
func (keys keyring) add(line string) error {
	words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == ',' })
	for i, word := range words {
		if word[0] == '#' {
			words = words[:i]
			break
		}
	}
	if len(words) == 0 {
		return nil
	} else if len(words) < 3 {
		return errors.New("expected NAME SCOPE KEY")
	}
	caller := &Caller{Name: words[0]}
	for _, word := range words[1 : len(words)-1] {
		scope, known := scopeNames[strings.ToLower(word)]
		if !known {
			return errors.New("expected admin, read, storefront or warehouse between the name and the key")
		}
		caller.Scope |= scope
	}
	hash, err := digestOf(words[len(words)-1])
	if err != nil {
		return err
	} else if keys[hash] != nil {
		return errors.New("the key is on an earlier line, or is the admin key")
	}
	keys[hash] = caller
	return nil
}

func digestOf(key string) (digest, error) {
	if digits, hashed := strings.CutPrefix(strings.ToLower(key), "sha256:"); hashed {
		hash, err := hex.DecodeString(digits)
		if err != nil || len(hash) != sha256.Size {
			return digest{}, errors.New("expected 64 hexadecimal digits after sha256")
		} else if digest(hash) == sha256.Sum256(nil) {
			return digest{}, errors.New("this is the hash of an empty key")
		}
		return digest(hash), nil
	} else if len(key) < minKey {
		return digest{}, fmt.Errorf("expected a key of at least %d characters", minKey)
	}
	return sha256.Sum256([]byte(key)), nil
}
