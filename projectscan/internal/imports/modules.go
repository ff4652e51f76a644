package imports

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// addModule completes a use, unless the specifier names another package.
func (f *finder) addModule(specifier string, use Use) {
	if use.Entry, use.File = moduleEntry(specifier), f.file; use.Entry == "" {
		return
	}
	// A plain page resolves its imports through an import map.
	if strings.HasPrefix(specifier+"/", Library+"/") && f.languageOf(f.file) != markup {
		use.Specifier, _, _ = strings.Cut(specifier, "?")
	}
	f.uses = append(f.uses, use)
}

// taken is what one import gives a file.
type taken struct {
	names, locals []string
	// declarations is how often each local appears before any use.
	declarations int
}

// modules finds the imports of a parsed file, and what the file does with each.
func (f *finder) modules(tree *js.AST, lineOf func([]byte) int) {
	mentions, required := mentionsIn(tree), map[js.INode]taken{}
	script.Inspect(tree, func(node js.INode) {
		if call, got := takenFromCall(node); call != nil {
			required[call] = got
		}
		token, ok := script.Specifier(node)
		if !ok || moduleEntry(script.Unquote(token)) == "" {
			return
		}
		got := takenBy(node, required)
		use := Use{Line: lineOf(token), Names: got.names, Bare: got.names == nil, Client: hasDirective(tree, "use client"), Transport: transportIn(tree)}
		// A component's template can use a name too.
		use.Unused = len(got.locals) > 0 && f.languageOf(f.file) == javaScript
		for _, local := range got.locals {
			use.Unused = use.Unused && mentions[local] <= got.declarations
		}
		if slices.Contains(got.names, Library) || slices.Contains(got.names, Whole) { // the maker of a middleware
			use.Uncalled, use.After = wiringOf(tree, got, lineOf)
		}
		f.addModule(script.Unquote(token), use)
	})
}

func takenBy(node js.INode, required map[js.INode]taken) (got taken) {
	var aliases []js.Alias
	switch statement := node.(type) {
	case *js.ImportStmt:
		if aliases = statement.List; statement.Default != nil {
			got.names, got.locals = []string{"default"}, []string{string(statement.Default)}
		}
		for _, alias := range aliases {
			got.locals = append(got.locals, string(alias.Binding))
		}
	case *js.ExportStmt:
		aliases = statement.List
	default:
		if got, known := required[node]; known {
			return got
		}
		return taken{names: []string{Whole}}
	}
	for _, alias := range aliases {
		if alias.Name != nil {
			got.names = append(got.names, script.Unquote(alias.Name))
		} else if alias.Binding != nil {
			got.names = append(got.names, script.Unquote(alias.Binding))
		}
	}
	return got
}

// takenFromCall reads `const { a } = require("…")` and `require("…").a`.
func takenFromCall(node js.INode) (call js.INode, got taken) {
	isRequire := func(expr js.IExpr) bool {
		call, isCall := expr.(*js.CallExpr)
		return isCall && script.IsName(call.X, "require")
	}
	if dot, ok := node.(*js.DotExpr); ok && isRequire(dot.X) {
		_, name, _ := script.Member(dot)
		return dot.X, taken{names: []string{name}}
	}
	element, ok := node.(*js.BindingElement)
	if !ok || !isRequire(element.Default) {
		return nil, got
	}
	pattern, ok := element.Binding.(*js.BindingObject)
	if !ok {
		return nil, got
	}
	for _, item := range pattern.List {
		name, named := script.Key(item.Key)
		if local, ok := item.Value.Binding.(*js.Var); ok && named {
			got = taken{append(got.names, name), append(got.locals, string(local.Data)), 1}
		}
	}
	return element.Default, got
}

func mentionsIn(tree *js.AST) map[string]int {
	mentions := map[string]int{}
	script.Inspect(tree, func(node js.INode) {
		switch n := node.(type) {
		case *js.Var:
			mentions[string(n.Data)]++
		case *js.ExportStmt:
			for _, alias := range n.List {
				mentions[string(alias.Name)]++
				mentions[string(alias.Binding)]++
			}
		}
	})
	return mentions
}

func hasDirective(tree *js.AST, text string) bool {
	for _, statement := range tree.List {
		if directive, _ := script.Directive(statement); directive == text {
			return true
		}
	}
	return false
}

// transportIn takes the option from anywhere in the file, since it may stand apart from the call.
func transportIn(tree *js.AST) (found Transport) {
	script.Inspect(tree, func(node js.INode) {
		name, value := script.Setting(node)
		if name != "transport" || found == TransportAlways {
			return
		}
		literal, _ := script.Literal(value)
		text, isText := script.String(value)
		if slices.Contains([]string{"false", "0", "off", "no", "none", "never", "disabled", "disable"}, strings.ToLower(script.Unquote(literal.Data))) && text != "never" {
			found = TransportMeantOff
		} else if isText {
			found = map[string]Transport{"always": TransportAlways, "never": TransportNever}[text]
		} else if found = TransportComputed; literal.TokenType == js.TrueToken {
			found = TransportTrue
		}
	})
	return found
}
