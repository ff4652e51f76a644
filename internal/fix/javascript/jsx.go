package javascript

import (
	"errors"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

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

// RenderInBody makes the component the last child of each <body>.
func (s *Source) RenderInBody(component Export) ([]byte, error) {
	name, imports := s.need(component)
	splices, tag := s.importing(imports), "<"+name+" />"
	ends := s.find("<", "/", "body", ">")
	for _, i := range ends {
		end := s.code[i]
		if indent := s.indentAt(end.Start); end.StartsLine {
			splices = append(splices, textfile.Insert(end.Start, s.style.step()+tag+s.style.newline()+indent))
		} else {
			splices = append(splices, textfile.Insert(end.Start, tag))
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

// RenderBeside puts the component beside each returned value that holds the element tag. Further in it would change
// the children of a provider or a layout, which may read their key and props, or hold them back.
func (s *Source) RenderBeside(component Export, tag string) ([]byte, error) {
	name, imports := s.need(component)
	var results []span
	for _, page := range s.find("<", tag) {
		if result, found := s.resultWith(page); found && !slices.Contains(results, result) {
			results = append(results, result)
		}
	}
	if results == nil {
		return nil, errors.New("returns no <" + tag + " /> to put the component beside")
	}
	rendered := func(tree *js.AST) bool {
		return count(tree, func(node js.INode) bool {
			_, children := element(node)
			return slices.ContainsFunc(children, isChildNamed(name))
		}) == len(results)
	}
	// Indenting fails the proof where it reaches into a template literal.
	for _, step := range []string{s.style.step(), ""} {
		splices := s.importing(imports)
		for _, result := range results {
			splices = append(splices, s.beside(result, "<"+name+" />", step)...)
		}
		if edited, err := s.added(len(results), rendered, splices...); err == nil {
			return edited, nil
		}
	}
	return nil, errUnproved
}

// resultWith returns the returned value that holds token page or, if that is put into a variable, the next one.
func (s *Source) resultWith(page int) (span, bool) {
	for i := page - 1; i >= 0; i-- {
		if s.word(i) == "return" || s.reads(i, "=>", "(") || s.reads(i, "=>", "<") {
			if result := s.resultAfter(i); result.last >= page {
				return result, true
			}
		}
	}
	for i := page; i+1 < len(s.code); i = s.skip(i) + 1 {
		if s.word(i) == "return" {
			return s.resultAfter(i), true
		}
	}
	return span{}, false
}

// resultAfter leaves out the value's parentheses.
func (s *Source) resultAfter(keyword int) span {
	first, last := keyword+1, s.valueEnd(keyword+1)
	if s.word(first) == "(" && s.skip(first) == last {
		return span{first + 1, last - 1}
	}
	return span{first, last}
}

// beside makes tag and the value the children of a fragment, with the value's lines one step deeper.
func (s *Source) beside(value span, tag, step string) []splice {
	first, end := s.code[value.first], s.code[value.last].End()
	if inner := value.first + 2; s.reads(value.first, "<", ">") && s.reads(value.last-2, "<", "/", ">") && len(s.find("<", ">")) == 1 {
		if child := s.code[inner]; child.StartsLine {
			return []splice{textfile.Insert(child.Start, tag+s.style.newline()+s.indentAt(child.Start))}
		}
		return []splice{textfile.Insert(s.code[inner-1].End(), tag)}
	}
	opening, closing := "{", "}"
	if first.Text == "<" {
		opening, closing = "", ""
	}
	if !first.StartsLine {
		return []splice{textfile.Insert(first.Start, "<>"+tag+opening), textfile.Insert(end, closing+"</>")}
	}
	newline := s.style.newline() + s.indentAt(first.Start)
	splices := []splice{textfile.Insert(first.Start, "<>"+newline+step+tag+newline+step+opening), textfile.Insert(end, closing+newline+"</>")}
	for at := first.Start; at < end; at++ {
		if s.text[at] == '\n' && s.text[at+1] != '\n' && s.text[at+1] != '\r' {
			splices = append(splices, textfile.Insert(at+1, step))
		}
	}
	return splices
}
