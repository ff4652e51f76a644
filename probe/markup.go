package probe

import (
	"bytes"
	"iter"

	"golang.org/x/net/html"
)

// element is a start tag. text is set for elements that hold raw text, such as title and script.
type element struct {
	name       string
	attributes []html.Attribute
	text       string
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
		templates := 0
		for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
			if kind != html.StartTagToken && kind != html.SelfClosingTagToken && kind != html.EndTagToken {
				continue
			}
			token := tokens.Token()
			switch {
			case token.Data == "template" && kind == html.EndTagToken:
				templates = max(0, templates-1)
			case token.Data == "template":
				templates++
			case kind == html.EndTagToken || templates > 0:
			case !yield(element{token.Data, token.Attr, rawText(tokens, token.Data)}):
				return
			}
		}
	}
}

// rawText consumes the token after a raw-text element's start tag, which is its text or its end tag.
func rawText(tokens *html.Tokenizer, name string) string {
	if (name == "title" || name == "script" || name == "iframe") && tokens.Next() == html.TextToken {
		return string(tokens.Text())
	}
	return ""
}
