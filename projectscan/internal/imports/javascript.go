package imports

import (
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

var documentTags = []string{"<!doctype", "<html", "head>", "body>"}

func (f *finder) module(text string) { f.script(f.file, text, 1) }

// script reads code that starts on firstLine, in the language of name's extension.
func (f *finder) script(name, code string, firstLine int) {
	if !strings.Contains(code, Library) {
		return
	}
	m, err := script.Parse(f.ctx, name, code)
	if err != nil {
		found := len(f.uses)
		if syntax, ok := errors.AsType[*script.SyntaxError](err); ok {
			syntax.Line += firstLine - 1
		}
		if f.tokens(code, firstLine); len(f.uses) == found {
			f.err = err
		}
		return
	}
	lineOf := func(token []byte) int { return firstLine - 1 + m.Line(token) }
	add := func(entry string, token []byte) {
		if entry != "" { // a line costs a reading of the source map
			f.add(entry, lineOf(token))
		}
	}
	for _, dependency := range m.Dependencies {
		if moduleEntry(dependency.Specifier) != "" {
			f.addModule(dependency.Specifier, f.useOf(m, dependency, lineOf))
		}
	}
	if isConfiguration(f.file) {
		for _, token := range configuredIn(m.AST, unkeyed) {
			add(configuredEntry(script.Unquote(token)), token)
		}
	}
	for _, token := range scriptSources(m) {
		add(scriptEntry(string(token)), token)
	}
	for node := range script.Nodes(m.AST) {
		if page := pageIn(node); page != "" {
			f.markup(page, lineOf(textsOf(node)[0]), false)
		}
	}
}

// addModule completes a use, unless the specifier names another package.
func (f *finder) addModule(specifier string, use Use) {
	if use.Entry, use.File = moduleEntry(specifier), f.file; use.Entry == "" {
		return
	}
	if strings.HasPrefix(specifier+"/", Library+"/") && !f.isPage {
		use.Specifier, _, _ = strings.Cut(specifier, "?")
	}
	f.uses = append(f.uses, use)
}

// useOf tells what a file does with an import.
func (f *finder) useOf(m *script.Module, imported script.Dependency, lineOf func([]byte) int) Use {
	use := Use{Line: lineOf(imported.Token), Names: imported.Names, Bare: imported.Names == nil, Transport: transportIn(m.AST)}
	use.Client = slices.ContainsFunc(m.AST.List, func(statement js.IStmt) bool {
		directive, _ := script.Directive(statement)
		return directive == "use client"
	})
	// The declaration counts as a use. A component's template can use a name too.
	isUsed := func(local *js.Var) bool { return script.Declaration(local).Uses > 1 }
	use.Unused = imported.Locals != nil && script.IsSource(f.file) && !slices.ContainsFunc(imported.Locals, isUsed)
	if slices.Contains(use.Names, Library) || slices.Contains(use.Names, Whole) { // the maker of a middleware
		use.Uncalled, use.After = wiringOf(m, imported.Specifier, lineOf)
	}
	return use
}

// transportIn takes the option from anywhere in the file, since it may stand apart from the call.
func transportIn(tree *js.AST) (found Transport) {
	for node := range script.Nodes(tree) {
		name, value := script.Setting(node)
		// An object is the transport of a logger or a mailer.
		if name == "transport" && found != TransportAlways && script.All[*js.ObjectExpr](value) == nil {
			found = transportOf(value)
		}
	}
	return found
}

func transportOf(value js.IExpr) Transport {
	literal, _ := script.Literal(value)
	switch text, isText := script.String(value); {
	case text == "always" || text == "never":
		return Transport(text)
	case slices.Contains([]string{"false", "0", "off", "no", "none", "never", "disabled", "disable"}, strings.ToLower(script.Unquote(literal.Data))):
		return TransportMeantOff
	case isText:
		return ""
	case literal.TokenType == js.TrueToken:
		return TransportTrue
	default:
		return TransportComputed
	}
}

// scriptSources returns the text given to each src: a JSX attribute, which esbuild
// has made a property, a head's list of scripts, or an element made by hand.
func scriptSources(m *script.Module) (tokens [][]byte) {
	ofOthers := map[js.IExpr]bool{}
	for node := range script.Nodes(m.AST) {
		if source, ok := otherElementsSource(node); ok {
			ofOthers[source] = true
		}
		name, value := script.Setting(node)
		if _, method, arguments := script.MethodCall(node); string(method) == "setAttribute" && len(arguments) == 2 {
			name, _ = script.String(arguments[0].Value)
			value = arguments[1].Value
		}
		if name != "src" || ofOthers[value] {
			continue
		}
		for part := range script.Nodes(m.Value(value)) {
			tokens = append(tokens, textsOf(part)...)
		}
	}
	return tokens
}

// otherElementsSource returns the src of a JSX element that is no script, such as an image.
func otherElementsSource(node js.INode) (js.IExpr, bool) {
	kind, given, _ := script.Element(node)
	tag, isNative := script.String(kind)
	properties, ok := given.(*js.ObjectExpr)
	if !ok || !isNative || tag == "script" {
		return nil, false
	}
	source, _ := script.Property(properties, "src")
	_, isLiteral := source.(*js.LiteralExpr)
	return source, isLiteral
}

// textsOf returns the token of a string, or those around a template's substitutions.
func textsOf(node js.INode) (tokens [][]byte) {
	if template, ok := node.(*js.TemplateExpr); ok {
		for _, part := range template.List {
			tokens = append(tokens, part.Value)
		}
		return append(tokens, template.Tail)
	}
	if token, ok := script.StringToken(node); ok {
		return [][]byte{token}
	}
	return nil
}

// pageIn returns HTML that a server writes from a string, if it names the library.
// A lone tag in a plain string is more often an example, so it does not count.
func pageIn(node js.INode) string {
	page, isString := script.String(node)
	if !isString {
		page = string(slices.Concat(textsOf(node)...))
	}
	template, isTemplate := node.(*js.TemplateExpr)
	hasTag := func(tag string) bool { return strings.Contains(strings.ToLower(page), tag) }
	if strings.Contains(page, Library) && (isTemplate && script.IsName(template.Tag, "html") || slices.ContainsFunc(documentTags, hasTag)) {
		return strings.ReplaceAll(page, `<\/`, "</") // esbuild escapes the end tag
	}
	return ""
}

// tokens finds imports in code that is no module by itself, such as a component's
// front matter with its top-level return, or Flow, or a file in mid-edit.
func (f *finder) tokens(code string, line int) {
	counted := 0
	for _, found := range script.Imports(code) {
		line, counted = line+strings.Count(code[counted:found.Start], "\n"), found.Start
		use := Use{Line: line, Bare: found.Names == nil && !found.Whole}
		if !use.Bare {
			use.Names = []string{Whole}
		}
		if !found.TypesOnly {
			f.addModule(found.Specifier, use)
		}
	}
}
