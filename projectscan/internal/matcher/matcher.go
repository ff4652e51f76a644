// Package matcher evaluates the patterns of config.matcher, which are written
// in the syntax of path-to-regexp 6.
package matcher

import (
	"cmp"
	"errors"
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

var errSyntax = errors.New("not a path pattern")

// Pattern is a compiled source. The zero value could not be evaluated.
type Pattern struct {
	modes []*regexp2.Regexp
}

// Compile reads a source. Hosts differ on case, so a match in either mode counts.
func Compile(source string) (pattern Pattern) {
	expression, _, err := translate(source)
	if err != nil {
		return Pattern{}
	}
	for _, mode := range []regexp2.RegexOptions{regexp2.ECMAScript, regexp2.ECMAScript | regexp2.IgnoreCase} {
		compiled, err := regexp2.Compile(expression, mode)
		if err != nil {
			return Pattern{}
		}
		compiled.MatchTimeout = matchTimeout
		pattern.modes = append(pattern.modes, compiled)
	}
	return pattern
}

// Valid reports whether the pattern can be evaluated.
func (p Pattern) Valid() bool { return p.modes != nil }

// Skips reports whether the pattern provably matches none of paths.
func (p Pattern) Skips(paths []string) bool {
	for _, compiled := range p.modes {
		for _, path := range paths {
			if matched, err := compiled.MatchString(path); matched || err != nil {
				return false
			}
		}
	}
	return p.Valid()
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
func translate(source string) (expression, filled string, err error) {
	in := reader{rest: source}
	expression = "^"
	for in.rest != "" && in.err == nil {
		text := in.text()
		var next part
		switch {
		case in.rest == "":
		case in.take("{") != "":
			next = part{prefix: in.text(), pattern: in.parameter(), suffix: in.text()}
			if in.take("}") == "" {
				return "", "", errSyntax
			}
		default:
			if next.pattern = in.parameter(); next.pattern == "" {
				return "", "", errSyntax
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
	return expression + ending, filled, in.err
}

type reader struct {
	rest string
	err  error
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
			r.err = errSyntax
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
	r.err = errSyntax
	return ""
}
