package javascript

import (
	"errors"
	"html"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

// AddScriptTag makes the documents that the file writes, in JSX or in a template literal, load a deferred script.
func (s *Source) AddScriptTag(source string) ([]byte, error) {
	const endTag = "</head>"
	var ends []int
	for _, i := range s.find("<", "/", "head", ">") {
		ends = append(ends, s.code[i].Start)
	}
	for _, token := range s.code {
		if at := strings.Index(token.Text, endTag); at >= 0 && strings.ContainsAny(token.Text[:1], "`}") {
			ends = append(ends, token.Start+at)
		}
	}
	if ends == nil {
		return nil, errors.New("has no " + endTag + " to put the tag before")
	}
	var splices []splice
	for _, end := range ends {
		splices = append(splices, s.lastChild(end, `<script defer src="`+html.EscapeString(source)+`"></script>`))
	}
	mentions := func(in *Source) int { return strings.Count(script.Code(in.module.AST), source) }
	return s.proved(len(ends), func(edited *Source) bool { return mentions(edited) == mentions(s)+len(ends) }, splices...)
}

// lastChild puts a tag before the end tag at this offset, on a line of its own if that has one.
func (s *Source) lastChild(end int, tag string) splice {
	if indent := s.indentAt(end); strings.HasSuffix(s.text[:end], "\n"+indent) {
		tag = s.style.step() + tag + s.style.newline() + indent
	}
	return textfile.Insert(end, tag)
}

// hasChild reports whether node is a JSX element with this component directly inside.
func hasChild(node js.INode, component string) bool {
	_, _, children := script.Element(node)
	return slices.ContainsFunc(children, func(child js.Arg) bool {
		kind, _, _ := script.Element(child.Value)
		return script.IsName(kind, component)
	})
}

// RenderInBody makes the component the last child of each <body>.
func (s *Source) RenderInBody(component Export) ([]byte, error) {
	name := s.need(component)
	var splices []splice
	for _, end := range s.find("<", "/", "body", ">") {
		splices = append(splices, s.lastChild(s.code[end].Start, "<"+name+" />"))
	}
	if splices == nil {
		return nil, errors.New("has no </body> to put the component before")
	}
	lacksIt := func(node js.INode) bool {
		kind, _, _ := script.Element(node)
		native, _ := script.String(kind)
		return native == "body" && !hasChild(node, name)
	}
	return s.added(len(splices), func(m *script.Module) bool { return count(m.AST, lacksIt) == 0 }, splices...)
}

// RenderBeside puts the component beside each returned value that holds the element tag. Further in it would change
// the children of a provider or a layout, which may read their key and props, or hold them back.
func (s *Source) RenderBeside(component Export, tag string) ([]byte, error) {
	name := s.need(component)
	var results []span
	for _, page := range s.find("<", tag) {
		if result, found := s.resultWith(page); found && !slices.Contains(results, result) {
			results = append(results, result)
		}
	}
	if results == nil {
		return nil, errors.New("returns no <" + tag + " /> to put the component beside")
	}
	rendered := func(m *script.Module) bool {
		return count(m.AST, func(node js.INode) bool { return hasChild(node, name) }) == len(results)
	}
	// Indenting fails the proof where it reaches into a template literal.
	for _, step := range []string{s.style.step(), ""} {
		var splices []splice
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
	if i := s.next(page, "return"); i+1 < len(s.code) {
		return s.resultAfter(i), true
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
