package probe

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"botscent/internal/base/lazy"
)

// Shape is equal for two pages in which all that a browser's checks depend on looks the same: the
// scripts that they load, the inline ones that name Botscent, their policies, and whether they may send a browser on.
type Shape [sha256.Size]byte

// maxShapeScripts is more than a page loads. Each costs as much as its base is long.
const maxShapeScripts = 1000

var setsLocation = lazy.Regexp(`location(\.href)?\s*=[^=]|location\.(replace|assign)\(`)

// mayLeave marks a page whose visit can end at another, and so says nothing of one that stays.
func mayLeave(tag *element) bool {
	return tag.isHeader("Refresh") || tag.name == "script" && strings.Contains(tag.text, "location") && setsLocation().MatchString(tag.text)
}

// Shape leaves out nonces and hashes, which differ from one answer to the next. An inline script that starts with
// one of streamMarks is a framework's data.
func (r *Response) Shape(streamMarks []string) Shape {
	var parts []string
	base := documentBase{Resolver: NewResolver(r.URL)}
	leaves := r.Header.Get("Refresh") != ""
	for _, tag := range r.elements() {
		leaves = leaves || mayLeave(tag)
		if base.take(tag); tag.name != "script" || len(parts) > maxShapeScripts {
			continue
		}
		kind := strings.ToLower(tag.Get("type"))
		if !runsAsScript(kind) && strings.Contains(kind, "-") { // Rocket Loader's has a random start
			kind = "held"
		}
		switch source, hasNonce := tag.Get("src"), tag.Get("nonce") != ""; {
		case source != "":
			if u, err := base.Resolve(source[:min(len(source), maxReference)]); err == nil {
				parts = append(parts, fmt.Sprint(Href(u), kind, hasNonce, tag.Get("integrity")))
			}
		case strings.Contains(strings.ToLower(tag.text), "botscent"):
			parts = append(parts, fmt.Sprint(botscentLines(tag, streamMarks), kind, hasNonce))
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
func botscentLines(script *element, streamMarks []string) string {
	code := strings.TrimLeft(script.text, "( \n")
	if strings.Contains(script.Get("type"), "json") || slices.ContainsFunc(streamMarks, func(mark string) bool { return strings.HasPrefix(code, mark) }) {
		return "data"
	}
	if nonce := script.Get("nonce"); nonce != "" {
		return strings.ReplaceAll(script.text, nonce, "")
	}
	return script.text
}
