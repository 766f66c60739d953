package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	ownPapers = regexp.MustCompile(`^(README|LICENSE)`)
	licences  = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)
)

// addPapers puts the manual beside a binary, and the licences of the modules that are linked into it.
func addPapers(folder string, env []string) error {
	if err := os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	if err := copyMatching(folder, ".", ownPapers); err != nil {
		return err
	}
	listed, err := output(env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", product)
	if err != nil {
		return err
	}
	for _, module := range slices.Compact(slices.Sorted(strings.SplitSeq(listed, "\n"))) {
		path, dir, _ := strings.Cut(module, " ")
		if err := copyMatching(filepath.Join(folder, "licenses", path), dir, licences); err != nil {
			return fmt.Errorf("the licence of %s: %w", path, err)
		}
	}
	return nil
}

func copyMatching(to, from string, names *regexp.Regexp) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.MkdirAll(to, 0o755)
	}
	if err != nil {
		return err
	}
	for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.IsDir() || !names.MatchString(e.Name()) }) {
		content, err := os.ReadFile(filepath.Join(from, entry.Name()))
		if err == nil {
			err = os.WriteFile(filepath.Join(to, entry.Name()), content, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
