package imports

import (
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// script reads code that starts on firstLine, in the language of name's extension.
func (f *finder) script(name, code string, firstLine int) {
	if !strings.Contains(code, Library) {
		return
	}
	file, err := script.Parse(f.ctx, name, code)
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
	lineOf := func(token []byte) int { return firstLine - 1 + file.Line(token) }
	add := func(entry string, token []byte) {
		if entry != "" { // a line costs a reading of the source map
			f.add(entry, lineOf(token))
		}
	}
	f.modules(file.AST, lineOf)
	if isConfiguration(f.file) {
		js.Walk(configured{found: func(token []byte) { add(configuredEntry(script.Unquote(token)), token) }}, file.AST)
	}
	constants, others := script.ConstantsOf(file.AST), map[js.IExpr]bool{}
	script.Inspect(file.AST, func(node js.INode) {
		if source, ok := otherElementsSource(node); ok {
			others[source] = true
		}
		for _, token := range scriptSources(node, constants, others) {
			add(scriptEntry(string(token)), token)
		}
		if page, token := pageIn(node); strings.Contains(page, Library) {
			f.markup(page, lineOf(token), false)
		}
	})
}

// otherElementsSource returns the src of a JSX element that is no script, such as an image.
func otherElementsSource(node js.INode) (js.IExpr, bool) {
	_, method, arguments := script.MethodCall(node)
	if string(method) != "createElement" || len(arguments) < 2 {
		return nil, false
	}
	tag, isNative := script.String(arguments[0].Value)
	properties, ok := arguments[1].Value.(*js.ObjectExpr)
	if !ok || !isNative || tag == "script" {
		return nil, false
	}
	source, _ := script.Property(properties, "src")
	_, isLiteral := source.(*js.LiteralExpr)
	return source, isLiteral
}

// scriptSources returns the text given to a src: a JSX attribute, which esbuild
// has made a property, a head's list of scripts, or an element made by hand.
func scriptSources(node js.INode, constants script.Constants, others map[js.IExpr]bool) (tokens [][]byte) {
	name, value := script.Setting(node)
	if call, ok := node.(*js.CallExpr); ok {
		if _, method, _ := script.Member(call.X); method == "setAttribute" && len(call.Args.List) == 2 {
			name, _ = script.String(call.Args.List[0].Value)
			value = call.Args.List[1].Value
		}
	}
	if literal, _ := value.(*js.LiteralExpr); name != "src" || literal != nil && others[literal] {
		return nil
	}
	script.Inspect(constants.Value(value), func(part js.INode) {
		if template, ok := part.(*js.TemplateExpr); ok {
			tokens = append(tokens, template.Tail)
		} else if token, ok := script.StringToken(part); ok {
			tokens = append(tokens, token)
		}
	})
	return tokens
}

// pageIn returns HTML that a server writes from a string, and its first token.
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
