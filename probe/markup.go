package probe

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
)

const (
	// maxTokens bounds the time for a page, maxAttributes what is kept of it, and maxTagAttributes the tokenizer's work for each later tag.
	maxTokens        = 500_000
	maxAttributes    = 200_000
	maxTagAttributes = 1000
	// maxLabel is enough of an element's text to tell what it does.
	maxLabel = 100
)

// Attributes are those of one tag.
type Attributes []html.Attribute

// Get returns "" for one that the tag lacks.
func (all Attributes) Get(name string) string {
	for _, attribute := range all {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

// Has is also true of one without a value.
func (all Attributes) Has(name string) bool {
	return slices.ContainsFunc(all, func(attribute html.Attribute) bool { return attribute.Key == name })
}

// HasRel reports whether this is one of the tag's relations.
func (all Attributes) HasRel(relation string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(all.Get("rel"))), relation)
}

// element is one that a browser would act on: none from a comment, noscript or template.
type element struct {
	// name has a colon before it in SVG and MathML, whose script and title are not HTML's.
	name string
	Attributes
	// text is all that a title, script or iframe holds, and the start of what a link or an element with an id shows.
	text string
	// hidden says that the markup hides it, or an element around it.
	hidden bool
}

// isHeader reports whether this is a meta tag that stands for the HTTP header of that name.
func (e *element) isHeader(name string) bool {
	return e.name == "meta" && strings.EqualFold(e.Get("http-equiv"), name)
}

func (e *element) isLink() bool { return e.name == "a" || e.name == ":a" || e.name == "area" }

// addLabel takes nil, for text that is in no link.
func (e *element) addLabel(text string) {
	if e != nil && len(e.text) < maxLabel && text != "" {
		e.text += text[:min(len(text), maxLabel)] + " "
	}
}

// markup is a page's HTML as a list.
type markup struct {
	encoding encoding.Encoding
	// elements are the titles, scripts and frames, and every other element that has an attribute.
	elements []*element
	// cut says that a limit left the rest unread.
	cut bool
}

func (r *Response) markup() *markup { return r.reading().markup() }

func (r *Response) elements() []*element { return r.markup().elements }

// MarkupHas reports whether a tag or an inline script holds text. What the page merely says does not count.
func (r *Response) MarkupHas(text string) bool {
	return bytes.Contains(r.Body, []byte(text)) && slices.ContainsFunc(r.elements(), func(tag *element) bool {
		return tag.name == "script" && strings.Contains(tag.text, text) || slices.ContainsFunc(tag.Attributes, func(a html.Attribute) bool {
			return strings.Contains(a.Key, text) || strings.Contains(a.Val, text)
		})
	})
}

// MarkupCut reports whether a limit of size or time left a part of the page unread.
func (r *Response) MarkupCut() bool {
	return r.markup().cut || r.BodyCut && (len(r.Body) >= maxBodyBytes || !bytes.Contains(r.Body, []byte("</html>")))
}

// markupReader builds no tree: html.Parse refuses a page that is nested 512 deep, and can copy hundreds of elements for each tag.
type markupReader struct {
	*markup
	tokens     *html.Tokenizer
	open       openElements
	attributes int
}

func readMarkup(body []byte, header http.Header) *markup {
	declared, _, _ := charset.DetermineEncoding(body, header.Get("Content-Type"))
	m := markupReader{markup: &markup{encoding: declared}, tokens: html.NewTokenizer(declared.NewDecoder().Reader(bytes.NewReader(body)))}
	for count := 0; !m.cut && m.tokens.Err() == nil; count++ {
		m.cut = count == maxTokens
		m.tokens.AllowCDATA(m.open.innermost().isForeign())
		switch m.tokens.Next() {
		case html.StartTagToken, html.SelfClosingTagToken:
			m.start(m.tokens.Token())
		case html.EndTagToken:
			name, _ := m.tokens.TagName()
			m.open.end(string(name))
		case html.TextToken:
			m.addText()
		default:
		}
	}
	return m.markup
}

func (m *markupReader) start(token html.Token) {
	if m.attributes += len(token.Attr); m.attributes > maxAttributes || len(token.Attr) > maxTagAttributes {
		m.cut = true
		return
	}
	tag := &element{name: token.Data, Attributes: token.Attr}
	place := m.open.start(tag, token.Type == html.SelfClosingTagToken)
	if place.isForeign() {
		m.tokens.NextIsNotRawText()
	}
	if tag.hidden = place.hidden; place.inTemplate || len(tag.Attributes) == 0 && !holdsText(tag.name) {
		return
	}
	m.elements = append(m.elements, tag)
	if place.link != tag {
		place.link.addLabel(tag.Get("alt"))
		place.link.addLabel(tag.Get("aria-label"))
		place.link.addLabel(tag.Get("title"))
	}
}

func holdsText(name string) bool { return name == "title" || name == "script" || name == "iframe" }

func (m *markupReader) addText() {
	switch place := m.open.innermost(); {
	case place.inTemplate || place.name == "style" || place.name == ":style" || place.name == "noscript":
	case holdsText(place.name):
		place.text = string(m.tokens.Text())
	case place.link != nil || place.identified != nil:
		text := string(bytes.TrimSpace(m.tokens.Text()))
		if place.link.addLabel(text); place.identified != place.link {
			place.identified.addLabel(text)
		}
	}
}
