package imports

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// templateComments are the comments of template languages, which an HTML tokenizer takes for text.
var templateComments = [][2]string{
	{"{# ", "#}"}, {"{#<", "#}"}, {"{#\n", "#}"}, {"{#\t", "#}"}, {"{#-", "#}"}, // Jinja, Django, Twig; "{#if" is a component's
	{"{% comment", "endcomment"}, {"{%- comment", "endcomment"}, {"{%comment", "endcomment"}, // Django, Liquid
	{"{{!--", "--}}"}, {"{{!", "}}"}, // Handlebars
	{"{{--", "--}}"},                 // Blade
	{"{{/*", "*/"}, {"{{- /*", "*/"}, // Go
	{"{/*", "*/"},                   // JSX, MDX
	{"<%#", "%>"}, {"<%--", "--%>"}, // EJS, ERB, JSP
	{"@*", "*@"}, // Razor
}

// withoutTemplateComments keeps their line ends, so that lines still count.
func withoutTemplateComments(text string) string {
	for _, comment := range templateComments {
		var kept strings.Builder
		for {
			before, rest, opened := strings.Cut(text, comment[0])
			inside, after, closed := strings.Cut(rest, comment[1])
			if !opened || !closed {
				break
			}
			if comment[0] == "{/*" {
				before += "{" // in a script it opens a block
			}
			kept.WriteString(before + lineEndsOf(comment[0]+inside))
			text = after
		}
		if kept.Len() > 0 {
			text = kept.String() + text
		}
	}
	return text
}

func lineEndsOf(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

func (f *finder) page(text string) {
	f.isPage = true
	f.markup(text, 1, false)
}

// component reads markup in which only script and style hold raw text.
func (f *finder) component(text string) { f.markup(f.frontMatter(text), 1, true) }

// frontMatter reads the code between a component's fences, and returns the markup.
func (f *finder) frontMatter(text string) string {
	before, rest, _ := strings.Cut(text, "---")
	code, after, closed := strings.Cut(rest, "\n---")
	if !f.Components[path.Ext(f.file)] || !closed || strings.TrimSpace(before) != "" && !strings.HasSuffix(before, "-->\n") {
		return text
	}
	f.script(".ts", code, 1+strings.Count(before, "\n"))
	for i := range f.uses {
		f.uses[i].FrontMatter = true
	}
	return lineEndsOf(before+code) + "\n" + after
}

// markup reads script tags: what they load, and the code inside them.
func (f *finder) markup(text string, line int, isComponent bool) {
	// The marks around PHP and EJS would end a tag that they are in.
	text = strings.NewReplacer("<?", " ?", "?>", "? ", "%>", "% ").Replace(withoutTemplateComments(text))
	tokenizer := html.NewTokenizer(strings.NewReader(text))
	var extension string // of the code that follows, "" if none does
	for kind := tokenizer.Next(); kind != html.ErrorToken && f.ctx.Err() == nil; kind = tokenizer.Next() {
		raw := string(tokenizer.Raw())
		if kind == html.TextToken && extension != "" {
			f.script(extension, raw, line)
		} else if kind == html.TextToken && !isComponent {
			f.tagHelpers(raw, line)
		}
		extension = ""
		if kind == html.StartTagToken || kind == html.SelfClosingTagToken {
			tag := tokenizer.Token()
			if tag.Data == "script" || attribute(tag, "is") == "script" || attribute(tag, ":is") == "'script'" {
				// The raw text, since a template's quotes inside src end the attribute early.
				_, source, _ := strings.Cut(strings.ToLower(raw), "src")
				f.add(scriptEntry(source), line)
				extension = codeExtension(tag, isComponent)
			}
			if kind == html.SelfClosingTagToken || isComponent && tag.Data != "script" && tag.Data != "style" {
				tokenizer.NextIsNotRawText()
				extension = ""
			}
		}
		line += strings.Count(raw, "\n")
	}
}

// tagHelpers reads the calls with which Rails and Liquid templates write a script tag.
func (f *finder) tagHelpers(text string, line int) {
	for content := range strings.Lines(text) {
		if strings.Contains(content, "javascript_include_tag") || strings.Contains(content, "script_tag") {
			f.add(scriptEntry(content), line)
		}
		line++
	}
}

func attribute(tag html.Token, name string) string {
	for _, found := range tag.Attr {
		if found.Key == name {
			return strings.ToLower(found.Val)
		}
	}
	return ""
}

// codeExtension returns "" for a script that holds data, such as an import map.
func codeExtension(tag html.Token, isComponent bool) string {
	kind, language := attribute(tag, "type"), attribute(tag, "lang")
	switch {
	case kind != "" && kind != "module" && !strings.HasSuffix(kind, "script"):
		return ""
	case slices.Contains([]string{"tsx", "jsx"}, language):
		return "." + language
	case isComponent:
		return ".ts"
	}
	return ".js"
}

// indentedMarkup reads Pug, Haml and Slim, where a tag starts its line and a comment covers what is indented below it.
func (f *finder) indentedMarkup(text string) {
	commentDepth := -1
	for i, line := range strings.Split(text, "\n") {
		content := strings.TrimLeft(line, " \t")
		depth := len(line) - len(content)
		switch {
		case content == "" || commentDepth >= 0 && depth > commentDepth:
		case strings.HasPrefix(content, "/") || strings.HasPrefix(content, "-#"):
			commentDepth = depth
		default:
			commentDepth = -1
			if tag := strings.TrimLeft(content, "%<"); strings.HasPrefix(tag, "script") || strings.HasPrefix(tag, "src") || strings.Contains(tag, " src=") {
				f.add(scriptEntry(tag), i+1)
			}
		}
	}
}

// mdx reads the paragraphs that are import or export statements, outside fenced examples.
func (f *finder) mdx(text string) {
	line, fenced := 1, false
	text = strings.Replace(text, "\n---\n", "\n\n", 1) // the end of front matter also ends a paragraph
	for paragraph := range strings.SplitSeq(withoutTemplateComments(text), "\n\n") {
		if code := strings.TrimLeft(paragraph, "\n"); !fenced && (strings.HasPrefix(code, "import ") || strings.HasPrefix(code, "export ")) {
			f.tokens(paragraph, line)
		}
		fences := strings.Count("\n"+paragraph, "\n```") + strings.Count("\n"+paragraph, "\n~~~")
		fenced = fenced != (fences%2 == 1)
		line += strings.Count(paragraph, "\n") + 2
	}
}
