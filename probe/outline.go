package probe

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"botscent/internal/base/lazy"
)

const (
	// maxLinks is more than a page made for people has.
	maxLinks = 5000
	// maxLabel is enough of a link's text to tell what it does.
	maxLabel = 40
)

// Link is where a page leads, with the start of its text.
type Link struct {
	URL   *url.URL
	Label string
}

// Shape is equal for two pages in which all that a browser's checks depend on looks the same: the
// scripts that they load, the inline ones that name Botscent, their policies, and whether they may send a browser on.
type Shape [sha256.Size]byte

var setsLocation = lazy.Regexp(`location(\.href)?\s*=[^=]|location\.(replace|assign)\(`)

// mayLeave marks a page whose visit can end at another, and so says nothing of one that stays.
func mayLeave(tag element) bool {
	return tag.name == "meta" && strings.EqualFold(tag.attribute("http-equiv"), "refresh") || tag.name == "script" && setsLocation().MatchString(tag.text)
}

// Shape leaves out nonces and hashes, which differ from one answer to the next.
func (r *Response) Shape() Shape {
	var parts []string
	base := documentBase{Resolver: NewResolver(r.URL)}
	leaves := r.Header.Get("Refresh") != ""
	for tag := range elements(r.Body) {
		leaves = leaves || mayLeave(tag)
		if base.take(tag); tag.name != "script" {
			continue
		}
		kind := strings.ToLower(tag.attribute("type"))
		if !runsAsScript(kind) && strings.Contains(kind, "-") { // Rocket Loader's has a random start
			kind = "held"
		}
		source, err := base.Resolve(tag.attribute("src"))
		switch hasNonce := tag.attribute("nonce") != ""; {
		case tag.attribute("src") != "" && err == nil:
			parts = append(parts, fmt.Sprint(Href(source), kind, hasNonce, tag.attribute("integrity")))
		case strings.Contains(strings.ToLower(tag.text), "botscent"):
			parts = append(parts, fmt.Sprint(botscentLines(tag), kind, hasNonce))
		}
	}
	parts = append(parts, fmt.Sprint(leaves))
	for _, policy := range r.Policies() {
		for word := range strings.FieldsSeq(strings.ReplaceAll(policy.Text, ";", " ; ")) {
			if kind, _, _ := strings.Cut(word, "-"); slices.Contains([]string{"'nonce", "'sha256", "'sha384", "'sha512"}, strings.ToLower(kind)) {
				word = kind
			}
			parts = append(parts, word)
		}
	}
	return sha256.Sum256([]byte(strings.Join(slices.Compact(parts), "\n")))
}

// botscentLines returns an inline script that names the library. Data that a framework streams holds the
// page's own content and its query too, so there only the fact counts.
func botscentLines(script element) string {
	isData := strings.Contains(script.attribute("type"), "json") || strings.HasPrefix(strings.TrimLeft(script.text, "( \n"), "self.__next_f")
	if isData {
		return "data"
	}
	if nonce := script.attribute("nonce"); nonce != "" {
		return strings.ReplaceAll(script.text, nonce, "")
	}
	return script.text
}

// Links returns the links that a crawler may follow: none that is nofollow or a download.
func (r *Response) Links() (links []Link) {
	base, tokens := documentBase{Resolver: NewResolver(r.URL)}, html.NewTokenizer(bytes.NewReader(r.Body))
	for inLink := false; len(links) < maxLinks; {
		kind := tokens.Next()
		switch {
		case kind == html.ErrorToken:
			return links
		case kind == html.TextToken && inLink:
			label := &links[len(links)-1].Label
			text := bytes.TrimSpace(tokens.Text())
			*label += string(text[:min(len(text), max(maxLabel-len(*label), 0))])
		case kind == html.EndTagToken:
			name, _ := tokens.TagName()
			inLink = inLink && string(name) != "a"
		case kind == html.StartTagToken || kind == html.SelfClosingTagToken:
			token := tokens.Token()
			tag := element{name: token.Data, attributes: token.Attr}
			if base.take(tag); tag.name == "a" || tag.name == "area" {
				target, err := base.Resolve(tag.attribute("href"))
				if inLink = err == nil && IsWeb(target) && mayFollow(tag); inLink {
					links = append(links, Link{URL: target})
				}
			}
		}
	}
	return links
}

func mayFollow(link element) bool {
	return link.attribute("href") != "" && !slices.Contains(strings.Fields(strings.ToLower(link.attribute("rel"))), "nofollow") &&
		!slices.ContainsFunc(link.attributes, func(a html.Attribute) bool {
			// Rails sends a link with a method by script, so a GET is not what it means.
			return a.Key == "download" || a.Key == "data-method" || a.Key == "data-turbo-method"
		})
}
