package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
)

const configurationPage = "../../docs/configuration.md"

var updateConfiguration = flag.Bool("update-configuration", false, "rewrite the table in docs/configuration.md")

func TestConfigurationPageHasEverySetting(t *testing.T) {
	model := kong.Must(&cli{}, kong.DefaultEnvars("SHOPBELL")).Model
	server := model.Children[slices.IndexFunc(model.Children, func(n *kong.Node) bool { return n.Name == "serve" })]
	table := "| Flag | Variable | Default | Meaning |\n| --- | --- | --- | --- |\n"
	for _, f := range slices.Concat(server.Flags, model.Flags) {
		if f.Hidden || f.Name == "help" || f.Name == "version" {
			continue
		}
		fallback := ""
		if f.Default != "" {
			fallback = "`" + f.Default + "`"
		}
		meaning := regexp.MustCompile(`[|<*]`).ReplaceAllString(f.Help, `\$0`)
		table += fmt.Sprintf("| `--%s` | `%s` | %s | %s |\n", f.Name, strings.Join(f.Envs, "`, `"), fallback, meaning)
	}

	page, err := os.ReadFile(configurationPage)
	require.NoError(t, err)
	written := string(regexp.MustCompile(`(?m)^\| Flag .*\n(\|.*\n)*`).Find(page))
	if *updateConfiguration && written != "" {
		require.NoError(t, os.WriteFile(configurationPage, []byte(strings.Replace(string(page), written, table, 1)), 0o644))
		return
	}
	require.Equal(t, table, written, "run: go test ./cmd/shopbell -run ConfigurationPage -update-configuration")
}
