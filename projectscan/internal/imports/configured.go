package imports

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// section is what a part of a configuration does with the names in it.
type section int

const (
	// unkeyed is a list that stands by itself, which some other file gives its meaning.
	unkeyed section = iota
	loads
	mentions
	// tunes holds names for a tool's own ends, whatever keys come below it.
	tunes
)

// Keys are in lower case.
var (
	loadingKeys = []string{
		"modules", "buildmodules", "extends", "plugins", "integrations", "entry", "entrypoints", "input", "clientmodules",
		"script", "scripts", "src", "extra_javascript", "middleware", "middlewares", "extensions", "polyfills",
	}
	tuningKeys = []string{
		"optimizedeps", "include", "exclude", "external", "externals", "noexternal", "alias", "dedupe", "transpile", "manualchunks",
		"ignore", "ignores", "rules", "test", "resolve", "paths",
	}
)

func (s section) under(key string) section {
	switch key = strings.ToLower(key); {
	case s == tunes || slices.Contains(tuningKeys, key):
		return tunes
	case s == loads || slices.Contains(loadingKeys, key) || strings.HasSuffix(key, "inject"):
		return loads
	default:
		return mentions
	}
}

func (s section) counts() bool { return s == unkeyed || s == loads }

// configuredIn returns the strings of a script that make a tool load what they name.
func configuredIn(root js.INode, in section) (tokens [][]byte) {
	script.Walk(root, func(node js.INode) bool {
		if inner := in.inside(node); inner != in {
			tokens = append(tokens, configuredIn(node, inner)...)
			return false
		}
		if token, ok := script.StringToken(node); ok && in.counts() {
			tokens = append(tokens, token)
		}
		_, isKey := node.(*js.PropertyName)
		return !isKey
	})
	return tokens
}

// inside returns the section that a node opens, or s.
func (s section) inside(node js.INode) section {
	if key, _ := script.Setting(node); key != "" {
		return s.under(key)
	}
	receiver, _, _ := script.MethodCall(node)
	if _, list, isMember := script.Member(receiver); isMember { // as in config.entry.push(…)
		return s.under(list)
	}
	if element, ok := node.(*js.BindingElement); ok && element.Binding != nil && s.under(script.Code(element.Binding)) == tunes {
		return tunes
	}
	return s
}
