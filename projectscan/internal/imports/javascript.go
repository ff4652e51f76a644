package imports

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"botscent/projectscan/internal/script"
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
			f.tokens(code, firstLine)
		}
		if len(f.uses) == found {
			f.err = err
		}
		return
	}
	lineOf := func(token []byte) int { return firstLine - 1 + file.Line(token) }
	configures := isConfiguration(f.file)
	constants := constantsOf(file.AST)
	script.Inspect(file.AST, func(node js.INode) {
		if token, ok := script.Specifier(node); ok {
			f.add(moduleEntry(script.Unquote(token)), lineOf(token))
		}
		if token, ok := script.StringToken(node); ok && configures {
			f.add(configuredEntry(script.Unquote(token)), lineOf(token))
		}
		for _, token := range scriptSources(node, constants) {
			f.add(scriptEntry(string(token)), lineOf(token))
		}
		if page, token := pageIn(node); strings.Contains(page, Library) {
			f.markup(page, lineOf(token), false)
		}
	})
}

// constantsOf returns the value that each variable is declared with.
func constantsOf(tree *js.AST) map[*js.Var]js.IExpr {
	constants := map[*js.Var]js.IExpr{}
	script.Inspect(tree, func(node js.INode) {
		if element, ok := node.(*js.BindingElement); ok {
			if variable, ok := element.Binding.(*js.Var); ok {
				constants[script.Declaration(variable)] = element.Default
			}
		}
	})
	return constants
}

// scriptSources returns the text given to a src: a JSX attribute, which esbuild
// has made a property, a head's list of scripts, or an element made by hand.
func scriptSources(node js.INode, constants map[*js.Var]js.IExpr) (tokens [][]byte) {
	name, value := script.Setting(node)
	if call, ok := node.(*js.CallExpr); ok {
		if _, method, _ := script.Member(call.X); method == "setAttribute" && len(call.Args.List) == 2 {
			name, _ = script.String(call.Args.List[0].Value)
			value = call.Args.List[1].Value
		}
	}
	if name != "src" {
		return nil
	}
	if use, ok := value.(*js.Var); ok {
		value = constants[script.Declaration(use)]
	}
	script.Inspect(value, func(part js.INode) {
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

// tokens finds imports in code that is no module by itself, such as Astro's
// front matter with its top-level return, or Flow, or a file in mid-edit.
func (f *finder) tokens(code string, line int) {
	lexer := js.NewLexer(parse.NewInputString(code))
	var last, beforeLast string
	typesOnly := false
	for {
		kind, data := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && (last == "return" || strings.Trim(last, "(,=:[!&|?{;") == "") {
			kind, data = lexer.RegExp()
		}
		switch kind {
		case js.ErrorToken:
			return
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			line += bytes.Count(data, []byte("\n"))
			continue
		case js.ImportToken, js.ExportToken:
			typesOnly = false
		case js.StringToken, js.TemplateToken:
			called := last == "(" && (beforeLast == "import" || beforeLast == "require")
			if called || last == "import" || last == "from" && !typesOnly {
				f.add(moduleEntry(script.Unquote(data)), line)
			}
		default:
			typesOnly = typesOnly || string(data) == "type" && (last == "import" || last == "export")
		}
		line += bytes.Count(data, []byte("\n"))
		last, beforeLast = string(data), last
	}
}
