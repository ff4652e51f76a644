package probe

import (
	"bytes"
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"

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

// IsBotscentScript reports whether a URL names the library's script build.
func IsBotscentScript(u *url.URL) bool {
	name := path.Base(u.Path)
	return name == "botscent.js" || name == "botscent.min.js"
}

// ScriptTags returns the addresses from which the HTML loads the library's script build.
func (r *Response) ScriptTags() []*url.URL { return r.scriptTags(true) }

// ParksScript reports whether the HTML has a tag for the script build that a browser does not run.
func (r *Response) ParksScript() bool { return len(r.scriptTags(false)) > 0 }

func (r *Response) scriptTags(running bool) []*url.URL {
	if r.Content() != HTML || !bytes.Contains(r.Body, []byte("botscent")) {
		return nil
	}
	var scripts []*url.URL
	base := r.URL
	for tag := range elements(r.Body) {
		switch {
		case tag.name == "base" && base == r.URL && tag.attribute("href") != "":
			if declared, err := r.URL.Parse(strings.TrimSpace(tag.attribute("href"))); err == nil {
				base = declared
			}
		case tag.name == "script" && runsAsScript(tag.attribute("type")) == running:
			source := strings.TrimSpace(tag.attribute("src"))
			if !running && source == "" {
				source = tag.attribute("data-src")
			}
			if u, err := base.Parse(lenientReference(source)); source != "" && err == nil && IsBotscentScript(u) {
				scripts = append(scripts, u)
			}
		}
	}
	return scripts
}

// runsAsScript is false for data blocks, and for the tags that consent tools park as text/plain.
func runsAsScript(scriptType string) bool {
	scriptType = strings.ToLower(strings.TrimSpace(scriptType))
	return scriptType == "" || scriptType == "module" || IsScriptType(scriptType)
}

// IsScriptType reports whether a media type, in lower case, is one of JavaScript's.
func IsScriptType(mediaType string) bool {
	return strings.HasSuffix(mediaType, "javascript") || strings.HasSuffix(mediaType, "ecmascript")
}

// Policies returns the enforced Content Security Policies, from headers and meta tags.
func (r *Response) Policies() []string {
	policies := members(r.Header.Values("Content-Security-Policy"))
	for tag := range elements(r.Body) {
		if tag.name == "meta" && strings.EqualFold(tag.attribute("http-equiv"), "Content-Security-Policy") {
			policies = append(policies, tag.attribute("content"))
		}
	}
	return policies
}

// SandboxStopsScripts reports whether a policy's sandbox lets no script run. Chrome reports no violation for it.
func (r *Response) SandboxStopsScripts() bool {
	for _, policy := range members(r.Header.Values("Content-Security-Policy")) {
		for directive := range strings.SplitSeq(strings.ToLower(policy), ";") {
			if words := strings.Fields(directive); len(words) > 0 && words[0] == "sandbox" && !slices.Contains(words, "allow-scripts") {
				return true
			}
		}
	}
	return false
}
