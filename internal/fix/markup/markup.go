// Package markup edits pages by splicing their own bytes. Errors are worded to follow the file's name.
package markup

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"botscent/internal/base/textfile"
)

// AddScriptTag makes a page load a deferred script: at the end of its head or, without one, before its content.
func AddScriptTag(content []byte, source string) ([]byte, error) {
	if slices.Contains(content, 0) {
		return nil, errors.New("is not UTF-8")
	}
	text, tag := string(content), `<script defer src="`+html.EscapeString(source)+`"></script>`
	at, inHead := endOfHead(text)
	if indent := textfile.IndentAt(text, at); strings.HasSuffix(text[:at], "\n"+indent) {
		tag += textfile.LineEnd(text) + indent
		if inner := textfile.IndentAt(text, len(strings.TrimRight(text[:at], " \t\r\n"))); inHead {
			tag = strings.TrimPrefix(inner, indent) + tag
		}
	}
	edited := []byte(text[:at] + tag + text[at:])
	if scriptsOf(edited, source) != scriptsOf(content, source)+1 {
		return nil, errors.New("has no place where a browser would run the tag")
	}
	return edited, nil
}

func endOfHead(text string) (offset int, isEndTag bool) {
	tokens := html.NewTokenizer(strings.NewReader(text))
	for inside := ""; ; {
		kind := tokens.Next()
		length := len(tokens.Raw())
		token := tokens.Token()
		switch isTag := kind == html.StartTagToken || kind == html.SelfClosingTagToken; {
		case kind == html.ErrorToken:
			return offset, false
		case kind == html.EndTagToken && token.Data == "head":
			return offset, true
		case kind == html.EndTagToken && token.Data == inside:
			inside = ""
		case inside != "":
		case isTag && slices.Contains([]string{"title", "script", "style", "noscript", "template"}, token.Data):
			inside = token.Data
		case isTag && !slices.Contains([]string{"html", "head", "meta", "link", "base"}, token.Data):
			return offset, false
		}
		offset += length
	}
}

func scriptsOf(page []byte, source string) (found int) {
	document, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return 0
	}
	for node := range document.Descendants() {
		if node.Data == "script" && slices.Contains(node.Attr, html.Attribute{Key: "src", Val: source}) {
			found++
		}
	}
	return found
}
