package probe

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// element is a start tag. text is set for elements that hold raw text, such as title and script.
type element struct {
	name       string
	attributes []html.Attribute
	text       string
	// hidden says that the markup hides it, or an element around it.
	hidden bool
}

func (e element) attribute(name string) string {
	for _, attribute := range e.attributes {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

// elements yields the elements that a browser would act on: none from comments, noscript or template.
func elements(body []byte) iter.Seq[element] {
	return func(yield func(element) bool) {
		tokens := html.NewTokenizer(bytes.NewReader(body))
		templates, veil := 0, veil{}
		for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
			if kind != html.StartTagToken && kind != html.SelfClosingTagToken && kind != html.EndTagToken {
				continue
			}
			token := tokens.Token()
			hidden := veil.covers(token)
			switch {
			case token.Data == "template" && kind == html.EndTagToken:
				templates = max(0, templates-1)
			case token.Data == "template":
				templates++
			case kind == html.EndTagToken || templates > 0:
			case !yield(element{token.Data, token.Attr, rawText(tokens, token.Data), hidden}):
				return
			}
		}
	}
}

// veil is the outermost open element that is hidden, with the depth of its namesakes.
type veil struct {
	name  string
	depth int
}

// containers always have an end tag.
var containers = []string{"dialog", "div", "form", "section", "aside", "nav", "fieldset"}

// covers takes each tag in turn.
func (v *veil) covers(tag html.Token) bool {
	switch {
	case v.depth > 0 && tag.Data == v.name && tag.Type == html.EndTagToken:
		v.depth--
	case v.depth > 0 && tag.Data == v.name:
		v.depth++
	case v.depth > 0:
	case tag.Type == html.EndTagToken || !hides(tag):
		return false
	case slices.Contains(containers, tag.Data):
		*v = veil{tag.Data, 1}
	}
	return true
}

func hides(tag html.Token) bool {
	closed := tag.Data == "dialog"
	for _, attribute := range tag.Attr {
		switch key, value := attribute.Key, attribute.Val; {
		case key == "open":
			closed = false
		case key == "hidden", key == "popover", key == "aria-hidden" && value == "true",
			key == "style" && strings.Contains(strings.ReplaceAll(value, " ", ""), "display:none"):
			return true
		}
	}
	return closed
}

// rawText consumes the token after a raw-text element's start tag, which is its text or its end tag.
func rawText(tokens *html.Tokenizer, name string) string {
	if (name == "title" || name == "script" || name == "iframe") && tokens.Next() == html.TextToken {
		return string(tokens.Text())
	}
	return ""
}
