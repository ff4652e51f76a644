package probe

import (
	"bytes"
	"net/url"
	"path"
	"slices"
	"strings"
)

// maxScriptTags is more tags for the script build than any page has. Each costs as much as its base is long.
const maxScriptTags = 8

// IsBotscentScript reports whether a URL names the library's script build.
func IsBotscentScript(u *url.URL) bool { return namesScriptBuild(u.Path) }

func namesScriptBuild(reference string) bool {
	if end := strings.IndexAny(reference, "?#"); end >= 0 {
		reference = reference[:end]
	}
	name := path.Base(strings.TrimSpace(reference))
	return name == "botscent.js" || name == "botscent.min.js"
}

// ScriptTags returns the addresses from which the HTML loads the library's script build.
func (r *Response) ScriptTags() (scripts []*url.URL) {
	if r.Content() != HTML || !bytes.Contains(r.Body, []byte("botscent")) {
		return nil
	}
	base := documentBase{Resolver: NewResolver(r.URL)}
	for _, tag := range r.elements() {
		if base.take(tag); tag.name != "script" || !runsAsScript(tag.Get("type")) || !namesScriptBuild(tag.Get("src")) {
			continue
		}
		if u, err := base.Resolve(tag.Get("src")); err == nil {
			scripts = append(scripts, u)
		}
		if len(scripts) == maxScriptTags {
			break
		}
	}
	return scripts
}

// HeldTag is a tag for the script build that a browser does not run as it stands.
type HeldTag struct {
	// Attribute holds the address, and Type is the tag's own.
	Attribute, Type string
}

// HeldScript finds a tag that a consent tool or an optimiser has rewritten.
func (r *Response) HeldScript() (HeldTag, bool) {
	for _, tag := range r.elements() {
		for _, attribute := range tag.Attributes {
			if tag.name == "script" && namesScriptBuild(attribute.Val) && (attribute.Key != "src" || !runsAsScript(tag.Get("type"))) {
				return HeldTag{attribute.Key, tag.Get("type")}, true
			}
		}
	}
	return HeldTag{}, false
}

// runsAsScript is false for data blocks, and for the types that consent tools and optimisers make up.
func runsAsScript(scriptType string) bool {
	scriptType = strings.ToLower(strings.TrimSpace(scriptType))
	return scriptType == "" || scriptType == "module" || IsScriptType(scriptType)
}

// IsScriptType reports whether a media type, in lower case, is one of JavaScript's.
func IsScriptType(mediaType string) bool {
	family, name, _ := strings.Cut(mediaType, "/")
	return (family == "text" || family == "application") && slices.Contains([]string{"javascript", "ecmascript"}, strings.TrimPrefix(name, "x-"))
}
