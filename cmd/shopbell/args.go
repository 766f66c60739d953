package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// commandFirst moves the words of the command to the front, since the parser
// knows a command's flags only after its name. The word help becomes --help.
func commandFirst(root *kong.Node, args []string) []string {
	if len(args) == 0 {
		return []string{"--help"}
	} else if args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	var words, flags []string
	for command := root; len(args) > 0 && args[0] != "--"; args = args[1:] {
		if strings.HasPrefix(args[0], "-") {
			if len(args) > 1 && slices.ContainsFunc(allFlags(root), func(f *kong.Flag) bool { return "--"+f.Name == args[0] && !f.IsBool() }) {
				flags, args = append(flags, args[0]), args[1:]
			}
			flags = append(flags, args[0])
		} else if at := slices.IndexFunc(command.Children, func(n *kong.Node) bool { return n.Name == args[0] }); at >= 0 {
			words, command = append(words, args[0]), command.Children[at]
		} else {
			break
		}
	}
	return slices.Concat(words, flags, args)
}

func allFlags(command *kong.Node) []*kong.Flag {
	flags := slices.Clone(command.Flags)
	for _, child := range command.Children {
		flags = append(flags, allFlags(child)...)
	}
	return flags
}

// spilled matches a URL whose password has an unescaped / or #.
var spilled = regexp.MustCompile(`^\w+://[^/?#]*(/[^?]*|#.*)@`)

// checkStoreFlags refuses the mistakes that would turn a password into the name
// of a host, a database or a folder, which messages and logs then quote.
func checkStoreFlags(command *kong.Context) error {
	for _, flag := range command.Flags() {
		if flag.Name == "database" && spilled.MatchString(flag.Target.String()) {
			return errors.New("--database: percent-encode the password's special characters, such as / as %2F")
		} else if flag.Name == "data-dir" && strings.Contains(flag.Target.String(), "://") {
			return errors.New("--data-dir: expected a folder; give a URL as --database")
		}
	}
	return nil
}
