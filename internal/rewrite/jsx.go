package rewrite

import (
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/script"
)

const reactEntry = "botscent/react"

// element returns the type and the children of a JSX element, which esbuild has made a call.
func element(node js.INode) (kind js.IExpr, children []js.Arg) {
	if _, method, arguments := script.MethodCall(node); string(method) == "createElement" && len(arguments) > 1 {
		return arguments[0].Value, arguments[2:]
	}
	return nil, nil
}

func isChildNamed(name string) func(js.Arg) bool {
	return func(child js.Arg) bool {
		kind, _ := element(child.Value)
		return script.IsName(kind, name)
	}
}

// RenderInBody makes <Botscent /> the last child of each <body>.
func (s *Source) RenderInBody() ([]byte, error) {
	name, imports := s.need("Botscent", "Botscent", reactEntry)
	splices, tag := s.importing(imports), "<"+name+" />"
	ends := s.find("<", "/", "body", ">")
	for _, i := range ends {
		end := s.code[i]
		if indent := indentAt(s.text, end.Start); end.StartsLine {
			splices = append(splices, insert(end.Start, s.style.step()+tag+s.style.newline()+indent))
		} else {
			splices = append(splices, insert(end.Start, tag))
		}
	}
	if ends == nil {
		return nil, errors.New("has no </body> to put the component before")
	}
	return s.added(len(ends), func(tree *js.AST) bool {
		return count(tree, func(node js.INode) bool {
			kind, children := element(node)
			native, _ := script.String(kind)
			return native == "body" && !slices.ContainsFunc(children, isChildNamed(name))
		}) == 0
	}, splices...)
}

// RenderBesidePage puts <Botscent /> before each <Component /> of a pages/_app.
func (s *Source) RenderBesidePage() ([]byte, error) {
	name, imports := s.need("Botscent", "Botscent", reactEntry)
	splices, tag := s.importing(imports), "<"+name+" />"
	pages := s.find("<", "Component")
	for _, first := range pages {
		last := first
		for last < len(s.code)-1 && s.word(last) != ">" {
			last = s.skip(last + 1)
		}
		// Only a fragment or an HTML element is sure to take a second child.
		parent := s.parentTag(first)
		page, end := s.code[first], s.code[last].End()
		newline := s.style.newline() + indentAt(s.text, page.Start)
		switch inner := newline + s.style.step(); {
		case page.StartsLine && (parent == ">" || parent != "" && parent[0] >= 'a'):
			splices = append(splices, insert(page.Start, tag+newline))
		case page.StartsLine && !strings.Contains(s.text[page.Start:end], "\n"):
			splices = append(splices, insert(page.Start, "<>"+inner+tag+inner), insert(end, newline+"</>"))
		default:
			splices = append(splices, insert(page.Start, "<>"+tag), insert(end, "</>"))
		}
	}
	if pages == nil {
		return nil, errors.New("renders no <Component /> to put the component beside")
	}
	return s.added(len(pages), func(tree *js.AST) bool {
		return count(tree, func(node js.INode) bool {
			_, children := element(node)
			return slices.ContainsFunc(children, isChildNamed(name)) && slices.ContainsFunc(children, isChildNamed("Component"))
		}) == len(pages)
	}, splices...)
}

// parentTag returns the token after the < of the tag that ends just before token i: ">" for a fragment, and
// "" if there is none. After a sibling it is ">" too, since the parent then takes several children.
func (s *Source) parentTag(i int) string {
	if s.word(i-1) != ">" {
		return ""
	}
	open := i - 1
	for open > 0 && s.word(open) != "<" {
		open--
	}
	if s.word(i-2) == "/" || s.word(open+1) == "/" {
		return ">"
	}
	return s.word(open + 1)
}
