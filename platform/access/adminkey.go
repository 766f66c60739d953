package access

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func storedKey(dir string) (path, key string, err error) {
	path = filepath.Join(dir, "api-key")
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		if err = generate(dir, path); err == nil {
			data, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return "", "", fmt.Errorf("cannot keep an API key in the data dir; set SHOPBELL_API_KEY instead: %w", err)
	}
	if key = strings.TrimSpace(string(data)); key == "" {
		return "", "", fmt.Errorf("%s is empty; delete it to have a new key generated", path)
	}
	return path, key, nil
}

// generate links a finished file into place, so that a crash leaves no half of
// a key, and two processes that start together agree on one.
func generate(dir, path string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, "api-key-*") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = fmt.Fprintln(f, "sb_"+strings.ToLower(rand.Text()))
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Link(f.Name(), path); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}
