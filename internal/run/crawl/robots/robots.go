// Package robots reads a robots.txt as RFC 9309 defines it.
package robots

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Rules are those of one crawler. Without any, all is allowed.
type Rules []rule

type rule struct {
	allows bool
	// parts are what is between the wildcards. toEnd says that nothing may follow the last.
	parts []string
	toEnd bool
	// length decides between rules that match.
	length int
}

// Parse returns the rules of the groups that have one of the crawler's names, or else of those for
// every crawler, and the file's sitemaps. A line that it does not know is skipped.
func Parse(text string, names ...string) (rules Rules, sitemaps []string) {
	var own, common Rules
	var isNamed, inOwn, inCommon, inRules bool
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		switch key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); {
		case key == "sitemap" && value != "":
			sitemaps = append(sitemaps, value)
		case key == "user-agent":
			if inRules {
				inOwn, inCommon, inRules = false, false, false
			}
			inOwn = inOwn || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, productToken(value)) })
			inCommon, isNamed = inCommon || value == "*", isNamed || inOwn
		case key == "allow" || key == "disallow":
			switch inRules = true; {
			case value == "":
			case inOwn:
				own = append(own, newRule(key == "allow", value))
			case inCommon:
				common = append(common, newRule(key == "allow", value))
			}
		}
	}
	if isNamed {
		return own, sitemaps
	}
	return common, sitemaps
}

// productToken leaves out a version or a comment.
func productToken(agent string) string {
	return agent[:strings.IndexAny(agent+"/", "/ \t(")]
}

func newRule(allows bool, pattern string) rule {
	r := rule{allows: allows}
	if pattern, r.toEnd = strings.CutSuffix(pattern, "$"); r.toEnd {
		r.length++
	}
	for part := range strings.SplitSeq(pattern, "*") {
		r.parts = append(r.parts, canonical(part))
	}
	r.length += len(strings.Join(r.parts, "*"))
	return r
}

// canonical gives equal spellings of a path the same bytes. An escaped delimiter is not that
// delimiter. * and $ are always escaped, since only so can a rule name them.
func canonical(path string) string {
	const unreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"
	const delimiters = ":/?#[]@!&'()+,;="
	var spelled strings.Builder
	for at := 0; at < len(path); at++ {
		octet, wasEscaped := path[at], false
		if octet == '%' && at+2 < len(path) {
			if value, err := strconv.ParseUint(path[at+1:at+3], 16, 8); err == nil {
				octet, wasEscaped, at = byte(value), true, at+2
			}
		}
		if strings.IndexByte(unreserved, octet) >= 0 || !wasEscaped && strings.IndexByte(delimiters, octet) >= 0 {
			spelled.WriteByte(octet)
		} else {
			fmt.Fprintf(&spelled, "%%%02X", octet)
		}
	}
	return spelled.String()
}

func (r rule) matches(path string) bool {
	rest, found := strings.CutPrefix(path, r.parts[0])
	for at := 1; found && at < len(r.parts); at++ {
		if r.toEnd && at == len(r.parts)-1 {
			return strings.HasSuffix(rest, r.parts[at])
		}
		_, rest, found = strings.Cut(rest, r.parts[at])
	}
	return found && (!r.toEnd || rest == "")
}

// Allow takes a path with its query. The longest rule that matches decides, and Allow wins a tie.
func (rules Rules) Allow(path string) bool {
	path = canonical(path)
	best := rule{allows: true}
	for _, r := range rules {
		if (r.length > best.length || r.length == best.length && r.allows) && r.matches(path) {
			best = r
		}
	}
	return best.allows
}

// AllowNothing reports whether every path is disallowed, without exception.
func (rules Rules) AllowNothing() bool {
	return !rules.AllowMost() && !slices.ContainsFunc(rules, func(r rule) bool { return r.allows })
}

// AllowMost reports whether a path is allowed that no rule has in mind.
func (rules Rules) AllowMost() bool { return rules.Allow("/\x00") }
