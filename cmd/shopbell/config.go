package main

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/goccy/go-json/v2"
	"go.yaml.in/yaml/v3"
)

// configFile gives a flag the value in the --config file, unless the command
// line or the environment has one. One file serves every command.
type configFile struct{ values map[string]yaml.Node }

// Validate implements kong.Resolver.
func (*configFile) Validate(*kong.Application) error { return nil }

// Resolve implements kong.Resolver.
func (c *configFile) Resolve(ctx *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	if c.values == nil {
		at := slices.IndexFunc(ctx.Flags(), func(f *kong.Flag) bool { return f.Name == "config" })
		if err := c.load(ctx, ctx.FlagValue(ctx.Flags()[at]).(string)); err != nil {
			return nil, configError{fmt.Errorf("--config: %w", err)}
		}
	}
	node, found := c.values[flag.Name]
	if !found || node.Tag == "!!null" || slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" }) {
		return nil, nil
	}
	if node.Kind == yaml.ScalarNode {
		return node.Value, nil
	}
	var value any
	if err := node.Decode(&value); err != nil || flag.Target.Kind() != reflect.String {
		return value, err
	}
	text, err := json.Marshal(value)
	return string(text), err
}

// configError is the file's fault, whichever flag was being resolved.
type configError struct{ error }

func (c *configFile) load(ctx *kong.Context, path string) error {
	c.values = map[string]yaml.Node{}
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var file yaml.Node
	if err := yaml.Unmarshal(data, &file); err != nil || len(file.Content) == 0 {
		return err
	} else if file.Content[0].Kind != yaml.MappingNode {
		return fmt.Errorf("%s: expected lines such as listen: 127.0.0.1:8080", path)
	}
	for pair := range slices.Chunk(file.Content[0].Content, 2) {
		name := strings.ReplaceAll(strings.ToLower(pair[0].Value), "_", "-")
		known := slices.ContainsFunc(allFlags(ctx.Model.Node), func(f *kong.Flag) bool { return f.Name == name && len(f.Envs) > 0 })
		if _, twice := c.values[name]; twice || !known || name == "config" {
			return fmt.Errorf("%s line %d: %q is not a setting, or is given twice", path, pair[0].Line, pair[0].Value)
		}
		c.values[name] = *pair[1]
	}
	return nil
}
