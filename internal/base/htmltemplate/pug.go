package htmltemplate

import (
	"slices"
	"strings"
)

// pugLine is a line that is not blank, with those that continue its attributes.
type pugLine struct {
	indent, code string
	// end is the offset before its line break.
	end int
}

// word returns the tag or keyword that the line starts with.
func (l pugLine) word() string { return l.code[:strings.IndexAny(l.code+" ", " (.#:=")] }

func (l pugLine) argument() string { return strings.TrimSpace(l.code[len(l.word()):]) }

func pugLines(text string) (lines []pugLine) {
	offset, brackets := 0, 0
	for whole := range strings.Lines(text) {
		line := strings.TrimRight(whole, "\r\n")
		code := strings.TrimLeft(line, " \t\uFEFF")
		switch last := len(lines) - 1; {
		case code == "":
		case brackets > 0:
			lines[last].code, lines[last].end = lines[last].code+" "+code, offset+len(line)
			brackets += strings.Count(code, "(") - strings.Count(code, ")")
		default:
			lines = append(lines, pugLine{line[:len(line)-len(strings.TrimLeft(line, " \t"))], code, offset + len(line)})
			if strings.HasPrefix(code[len(lines[last+1].word()):], "(") && !strings.HasPrefix(code, "(") {
				brackets = strings.Count(code, "(") - strings.Count(code, ")")
			}
		}
		offset += len(whole)
	}
	return lines
}

// under returns the lines that are indented below lines[at].
func under(lines []pugLine, at int) []pugLine {
	rest := lines[at+1:]
	if end := slices.IndexFunc(rest, func(l pugLine) bool { return len(l.indent) <= len(lines[at].indent) }); end >= 0 {
		return rest[:end]
	}
	return rest
}

func readPug(text string) Template {
	t, lines := Template{syntax: pug}, pugLines(text)
	var hasHead bool
	for at := 0; at < len(lines); at++ {
		switch line := lines[at]; {
		case strings.HasPrefix(line.code, "//"):
			at += len(under(lines, at))
		case line.word() == "extends" || line.word() == "extend":
			t.Extends = line.argument()
		case line.word() == "script":
			t.Scripts = append(t.Scripts, line.code)
		case line.word() == "head" && !hasHead:
			hasHead = true
			t.placeInPugHead(lines, at)
		}
	}
	t.IsDocument = hasHead && t.Extends == ""
	if !hasHead && t.Extends == "" && lines != nil { // a partial
		t.Place = &Place{lines[len(lines)-1].end, lines[0].indent}
	}
	return t
}

// placeInPugHead makes the tag the head's last child. `head: title` and `head.` can take none.
func (t *Template) placeInPugHead(lines []pugLine, at int) {
	head, children := lines[at], under(lines, at)
	if rest := head.argument(); rest != "" && !strings.HasSuffix(rest, ")") {
		return
	}
	if len(children) == 0 {
		step := "  "
		if first := slices.IndexFunc(lines, func(l pugLine) bool { return l.indent != "" }); first >= 0 {
			step = lines[first].indent
		}
		t.Place = &Place{head.end, head.indent + step}
		return
	}
	t.Place = &Place{children[len(children)-1].end, children[0].indent}
	for _, child := range children {
		if child.word() == "include" && child.indent == children[0].indent {
			t.HeadIncludes = append(t.HeadIncludes, child.argument())
		}
	}
}
