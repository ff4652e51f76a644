package imports

import (
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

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
	for _, expr := range script.All[js.IExpr](m.AST) {
		if page, token := pageIn(expr); page != "" {
			f.markup(page, lineOf(token), false)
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
	for _, node := range script.All[js.INode](tree) {
		if name, value := script.Setting(node); name == "transport" && found != TransportAlways {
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
	for _, node := range script.All[js.INode](m.AST) {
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
		for _, part := range script.All[js.IExpr](m.Value(value)) {
			if template, ok := part.(*js.TemplateExpr); ok {
				tokens = append(tokens, template.Tail)
			} else if token, ok := script.StringToken(part); ok {
				tokens = append(tokens, token)
			}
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

// pageIn returns HTML that a server writes from a string and that names the library, and its first token.
// A lone tag in a plain string is more often an example, so it does not count.
func pageIn(node js.INode) (page string, first []byte) {
	template, isTemplate := node.(*js.TemplateExpr)
	if token, ok := script.StringToken(node); ok {
		page, first = script.Unquote(token), token
	} else if isTemplate {
		var text strings.Builder
		for _, part := range template.List {
			text.Write(part.Value)
		}
		page, first = text.String()+string(template.Tail), template.Tail
		if len(template.List) > 0 {
			first = template.List[0].Value
		}
	}
	if !strings.Contains(page, Library) {
		return "", nil
	}
	// esbuild escapes the end tag.
	page = strings.ReplaceAll(page, `<\/`, "</")
	if isTemplate && script.IsName(template.Tag, "html") {
		return page, first
	}
	lower := strings.ToLower(page)
	if slices.ContainsFunc([]string{"<!doctype", "<html", "head>", "body>"}, func(tag string) bool { return strings.Contains(lower, tag) }) {
		return page, first
	}
	return "", nil
}

// tokens finds imports in code that is no module by itself, such as a component's
// front matter with its top-level return, or Flow, or a file in mid-edit.
func (f *finder) tokens(code string, line int) {
	counted := 0
	for _, found := range script.Imports(code) {
		if line, counted = line+strings.Count(code[counted:found.Start], "\n"), found.Start; !found.TypesOnly {
			f.addModule(found.Specifier, Use{Line: line, Names: []string{Whole}})
		}
	}
}
