package htmltemplate

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"botscent/internal/base/lazy"
	"botscent/internal/base/textfile"
)

const (
	space = " \t\r\n"
	// A comment or a raw section is one tag, with all that is in it.
	braceTags = `(?s)\{(?:%-?\s*comment\b.*?endcomment\s*-?%\}|%-?\s*raw\b.*?endraw\s*-?%\}|%\s*verbatim\b.*?endverbatim.*?%\}|` +
		`\{~?!--.*?--~?\}\}|#[^}]*?#\}|#\s.*?#\}|%.*?%\}|\{.*?\}\}\}?)`
)

var (
	// The pattern whose tags all start alike is much quicker, since it skips the text between them.
	bracePattern = lazy.Regexp(braceTags)
	tagPattern   = lazy.Regexp(braceTags + `|<%.*?%>`)
	quotedName   = lazy.Regexp(`^\(?\s*["']([^"']+)["']`)
	noncePattern = lazy.Regexp(`\snonce=("[^"]*(\{\{|\{%|<%)[^"]*")`)
)

// tag is one of the template language's.
type tag struct {
	start, end int
	// word is its keyword, such as "block" or "include", and rest is what follows that.
	word, rest string
	// opens is 1 if it starts a part that may be left out or replaced, and -1 if it ends one.
	opens int
}

// section is a part between an opening tag and its end.
type section struct{ open, close tag }

func (s section) holds(offset int) bool { return s.open.end <= offset && offset <= s.close.start }

// reader has a template apart: its own tags, and the HTML with those blanked out.
type reader struct {
	text, html string
	tags       []tag
	// sections has the inner ones first.
	sections []section
}

func readTagged(text string, in syntax) Template {
	t, r := Template{syntax: in}, split(text, in)
	for _, own := range r.tags {
		if own.word == "extends" && t.Extends == "" {
			t.Extends = nameIn(own)
		}
	}
	head := r.findHead(&t)
	t.IsDocument = head.opened && t.Extends == ""
	switch {
	case head.closed && (t.Extends == "" || r.inSection(head.end)):
		t.Place = r.placeBefore(head.end, true)
	case t.Extends != "":
		t.Place = r.placeInBlock()
	default:
		t.Place = r.placeBefore(r.outsideSections(head), false)
	}
	for _, own := range r.tags {
		switch {
		case t.Place == nil || own.end > t.Place.Offset:
		case own.word == "load":
			libraries := strings.Fields(own.rest)
			t.loadsStatic = t.loadsStatic || slices.Contains(libraries, "static") || slices.Contains(libraries, "staticfiles")
		case own.word == "include" && own.start >= head.start && !r.inSection(own.start):
			t.HeadIncludes = append(t.HeadIncludes, nameIn(own))
		}
	}
	return t
}

func nameIn(own tag) string {
	if name := quotedName().FindStringSubmatch(own.rest); name != nil {
		return name[1]
	}
	return "?"
}

func split(text string, in syntax) reader {
	r, blanked := reader{text: text}, []byte(text)
	pattern := bracePattern
	if strings.Contains(text, "<%") {
		pattern = tagPattern
	}
	var open []tag
	for _, span := range pattern().FindAllStringIndex(text, -1) {
		own := readTag(text[span[0]:span[1]], in)
		own.start, own.end = span[0], span[1]
		r.tags = append(r.tags, own)
		copy(blanked[own.start:], strings.Repeat(" ", own.end-own.start))
		if last := len(open) - 1; own.opens < 0 && last >= 0 {
			r.sections, open = append(r.sections, section{open[last], own}), open[:last]
		} else if own.opens > 0 {
			open = append(open, own)
		}
	}
	r.html = string(blanked)
	return r
}

// enclosing are the tags of Django and its relatives whose content may not reach the page as written.
var enclosing = []string{"block", "if", "unless", "for", "macro", "call", "compress", "assets", "cache", "filter", "ifchanged", "addtoblock"}

func readTag(text string, in syntax) (own tag) {
	code := strings.Trim(text[2:len(text)-2], space+"-+~_=")
	word := code[:len(code)-len(strings.TrimLeft(code, "abcdefghijklmnopqrstuvwxyz"))]
	own.word, own.rest = word, strings.TrimSpace(code[len(word):])
	switch text[:2] {
	case "{%":
		if slices.Contains(enclosing, word) {
			own.opens = 1
		} else if slices.Contains(enclosing, strings.TrimPrefix(word, "end")) {
			own.opens = -1
		}
	case "<%":
		if !strings.HasPrefix(code, "#") {
			own.opens = strings.Count(code, "{") - strings.Count(code, "}")
		}
		if word == "include" && !strings.ContainsAny(own.rest, `"'(`) { // before EJS 3
			own.rest = `"` + own.rest + `"`
		}
	case "{{":
		own = handlebarsTag(code, in)
	default:
		own = tag{}
	}
	return own
}

func handlebarsTag(code string, in syntax) tag {
	switch words := strings.Fields(strings.TrimLeft(code, "!<>")); {
	case len(words) == 0:
		return tag{}
	case code[0] == '#' || code[0] == '^':
		return tag{opens: 1}
	case code[0] == '/':
		return tag{opens: -1}
	case code[0] == '>':
		return tag{word: "include", rest: `"` + strings.Trim(words[0], `"'`) + `"`}
	case in == handlebars && strings.HasPrefix(code, "!<"):
		return tag{word: "extends", rest: `"` + words[0] + `"`}
	}
	return tag{}
}

// head is the part of the text that a browser puts into the page's head.
type head struct {
	start, end     int
	opened, closed bool
}

// findHead ends the head at its end tag or, without one, before the first content. It also notes the scripts.
func (r reader) findHead(t *Template) (found head) {
	tokens, offset, inside := html.NewTokenizer(strings.NewReader(r.html)), 0, ""
	found.end = len(r.html)
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		end := offset + len(tokens.Raw())
		name, _ := tokens.TagName()
		element, starts := string(name), kind == html.StartTagToken || kind == html.SelfClosingTagToken
		if starts && element == "script" && inside == "" {
			t.noteScript(r.text[offset:end])
		}
		switch {
		case kind == html.EndTagToken && element == inside:
			inside = ""
		case inside != "" || found.closed:
		case kind == html.EndTagToken && element == "head":
			found.end, found.closed, found.opened = offset, true, true
		case kind == html.DoctypeToken || starts && (element == "html" || element == "head"):
			found.start, found.opened = end, true
		case starts && slices.Contains([]string{"title", "script", "style", "noscript", "template"}, element):
			inside = element
		case starts && !slices.Contains([]string{"meta", "link", "base"}, element):
			found.end = min(found.end, offset)
		}
		offset = end
	}
	return found
}

func (t *Template) noteScript(written string) {
	t.Scripts = append(t.Scripts, written)
	if nonce := noncePattern().FindStringSubmatch(written); nonce != nil && t.nonce == "" {
		t.nonce = " nonce=" + nonce[1]
	}
}

func (r reader) inSection(offset int) bool {
	return slices.ContainsFunc(r.sections, func(s section) bool { return s.holds(offset) })
}

// outsideSections moves the end of a head that has no end tag out of the parts that hold the first content.
func (r reader) outsideSections(found head) int {
	for _, s := range r.sections {
		if s.holds(found.end) && s.open.start >= found.start {
			found.end = s.open.start
		}
	}
	return found.end
}

// placeInBlock is for a template that extends another: the end of a block in which it already loads a script or a style sheet.
func (r reader) placeInBlock() *Place {
	for _, s := range r.sections {
		inside := strings.ToLower(r.html[s.open.end:s.close.start])
		name := strings.ToLower(s.open.rest)
		loads := strings.Contains(inside, "<script") || strings.Contains(inside, "<link") || strings.Contains(r.text[s.open.end:s.close.start], "super")
		forAssets := strings.HasSuffix(name, "head") || strings.Contains(name, "script") || strings.HasSuffix(name, "js")
		if s.open.word == "block" && loads && forAssets && !r.inSection(s.open.start) {
			return r.placeBefore(s.close.start, true)
		}
	}
	return nil
}

// placeBefore indents like the lines before an end tag, and otherwise like the line at offset.
func (r reader) placeBefore(offset int, isEndTag bool) *Place {
	indent := textfile.IndentAt(r.text, offset)
	if previous := textfile.IndentAt(r.text, len(strings.TrimRight(r.text[:offset], space))); isEndTag && strings.HasPrefix(previous, indent) {
		indent = previous
	}
	return &Place{offset, indent}
}
