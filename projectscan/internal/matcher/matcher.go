// Package matcher evaluates the patterns of config.matcher, which are written
// in the syntax of path-to-regexp 6.
package matcher

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2/v2"
)

// matchTimeout ends a pattern that backtracks without end.
const matchTimeout = 100 * time.Millisecond

const (
	anySegment = "x"
	segment    = `[^/#?]+?`
	// Next.js also runs the proxy for a page's data file, and allows a final slash.
	ending = `(?:\.json)?[/#?]?$`
)

// Pattern is a compiled source. The zero value could not be evaluated.
type Pattern struct {
	// Hosts differ on case, so a match of either counts. The library's own IgnoreCase takes 20 ms to compile each ".".
	asWritten, inLowerCase *regexp2.Regexp
}

// Compile reads a source.
func Compile(source string) Pattern {
	expression, _, ok := translate(source)
	asWritten, err := regexp2.Compile(expression, regexp2.ECMAScript)
	inLowerCase, lowerErr := regexp2.Compile(lowerCase(expression), regexp2.ECMAScript)
	if !ok || err != nil || lowerErr != nil {
		return Pattern{}
	}
	asWritten.MatchTimeout, inLowerCase.MatchTimeout = matchTimeout, matchTimeout
	return Pattern{asWritten, inLowerCase}
}

// lowerCase leaves escapes such as \D as they are.
func lowerCase(expression string) string {
	escaped := false
	return strings.Map(func(r rune) rune {
		if !escaped {
			r = unicode.ToLower(r)
		}
		escaped = !escaped && r == '\\'
		return r
	}, expression)
}

// Skips reports whether the pattern provably matches none of paths.
func (p Pattern) Skips(paths []string) bool {
	return p.asWritten != nil && !slices.ContainsFunc(paths, func(path string) bool {
		return mayMatch(p.asWritten, path) || mayMatch(p.inLowerCase, strings.ToLower(path))
	})
}

func mayMatch(expression *regexp2.Regexp, path string) bool {
	matched, err := expression.MatchString(path)
	return matched || err != nil
}

// Examples returns paths that lie near the edge of what source matches, on either side of it.
func Examples(source string) []string {
	_, filled, _ := translate(source)
	stem := strings.TrimSuffix(source[:strings.IndexAny(source+":", ":({")], "/")
	examples := []string{cmp.Or(stem, "/"), filled, stem + "/" + anySegment, stem + "/" + anySegment + "/" + anySegment}
	isLiteral := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-/.", r) }
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(source[len(stem):], `\`, ""), func(r rune) bool { return !isLiteral(r) }) {
		if word = strings.Trim(word, "/."); word != "" && !strings.Contains(source, ":"+word) || strings.Contains(source, "?:"+word) && word != "" {
			examples = append(examples, stem+"/"+word, stem+"/"+word+"/"+anySegment, stem+"/"+anySegment+"."+word)
		}
	}
	return examples
}

// part is a parameter with the text around it: prefix, :name(pattern), suffix, modifier.
type part struct{ prefix, pattern, suffix, modifier string }

func (p part) expression() string {
	prefix, suffix := regexp2.Escape(p.prefix), regexp2.Escape(p.suffix)
	if p.pattern == "" {
		return "(?:" + prefix + suffix + ")" + p.modifier
	}
	one := "(?:" + p.pattern + ")"
	if p.modifier != "*" && p.modifier != "+" {
		return "(?:" + prefix + one + suffix + ")" + p.modifier
	}
	several := "(?:" + prefix + one + "(?:" + suffix + prefix + one + ")*" + suffix + ")"
	if p.modifier == "*" {
		return several + "?"
	}
	return several
}

// translate also returns the source with a word in the place of each parameter.
func translate(source string) (expression, filled string, ok bool) {
	in := reader{rest: source}
	expression = "^"
	for in.rest != "" && !in.failed {
		text := in.text()
		var next part
		switch {
		case in.rest == "":
		case in.take("{") != "":
			next = part{prefix: in.text(), pattern: in.parameter(), suffix: in.text()}
			if in.take("}") == "" {
				return "", "", false
			}
		default:
			if next.pattern = in.parameter(); next.pattern == "" {
				return "", "", false
			}
			// A delimiter before a parameter is optional, or repeated, along with it.
			if strings.HasSuffix(text, "/") || strings.HasSuffix(text, ".") {
				text, next.prefix = text[:len(text)-1], text[len(text)-1:]
			}
		}
		next.modifier = in.take("?*+")
		expression += regexp2.Escape(text) + next.expression()
		if filled += text; next.pattern != "" {
			filled += next.prefix + anySegment + next.suffix
		}
	}
	return expression + ending, filled, !in.failed
}

type reader struct {
	rest   string
	failed bool
}

// take consumes the next character if it is one of these.
func (r *reader) take(characters string) (taken string) {
	if r.rest != "" && strings.IndexByte(characters, r.rest[0]) >= 0 {
		taken, r.rest = r.rest[:1], r.rest[1:]
	}
	return taken
}

func (r *reader) text() string {
	var text strings.Builder
	for r.rest != "" && strings.IndexByte(":({}?*+", r.rest[0]) < 0 {
		if r.rest[0] == '\\' && len(r.rest) > 1 {
			r.rest = r.rest[1:]
		}
		text.WriteByte(r.rest[0])
		r.rest = r.rest[1:]
	}
	return text.String()
}

// parameter reads :name, (pattern) or both, and returns the pattern.
func (r *reader) parameter() (pattern string) {
	if r.take(":") != "" {
		afterName := strings.TrimLeft(r.rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
		if afterName == r.rest {
			r.failed = true
		}
		r.rest, pattern = afterName, segment
	}
	if r.take("(") == "" {
		return pattern
	}
	for i, depth := 0, 1; i < len(r.rest); i++ {
		switch r.rest[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				pattern, r.rest = r.rest[:i], r.rest[i+1:]
				return pattern
			}
		}
	}
	r.failed = true
	return ""
}
