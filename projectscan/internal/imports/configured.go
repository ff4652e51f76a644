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

// configured visits the strings of a script that make a tool load what they name.
type configured struct {
	section
	found func(token []byte)
}

func (c configured) Enter(node js.INode) js.IVisitor {
	if token, ok := script.StringToken(node); ok && c.counts() {
		c.found(token)
	}
	receiver, method, _ := script.MethodCall(node)
	_, list, isMember := script.Member(receiver)
	switch key, value := script.Setting(node); {
	case key != "":
		js.Walk(configured{c.under(key), c.found}, value)
		return nil
	case method != nil && isMember: // as in config.entry.push(…)
		c.section = c.under(list)
	}
	if element, ok := node.(*js.BindingElement); ok && element.Binding != nil && c.under(script.Code(element.Binding)) == tunes {
		c.section = tunes
	}
	return c
}

func (configured) Exit(js.INode) {}
