package redact

import (
	"net/netip"
	"strings"

	"botscent/internal/base/lazy"
)

var (
	credentials = lazy.Regexp(`(://)[^/?#\s]*@`)
	// Servers put a session's id in the path for a client without cookies: Java after a semicolon, ASP.NET in brackets.
	sessionInPath = lazy.Regexp(`(?i)(;(?:jsessionid|phpsessid|sessionid|sid)=)[\w.!%+:~-]*\w|(/\((?:[a-z]\(\w+\))*?[sf]\()[\w-]{16,}`)
	// A query ends at a space, less the punctuation of the sentence around it.
	absoluteQuery = lazy.Regexp(`(://[^\s?]*)\?\S*[^\s"'),.:;]`)
	relativeQuery = lazy.Regexp(`\?[\w%.&\[\]-]+=(?:\S*[^\s"'),.:;])?`)
	fragment      = lazy.Regexp(`(://[^\s#]*)#\S*[^\s"'),.:;]`)
	// Without a scheme, a name and "=" or else a path tell these from a selector, a pattern or a folder such as C#.
	relativeFragment = lazy.Regexp(`#[\w%.&/!\[\]-]+=(?:\S*[^\s"'),.:;])?`)
	afterPath        = lazy.Regexp(`((?:^|[\s"'(=])\.{0,2}/[\w%./~-]*)[?#][\w%.~+-]*[\w=]([\s"'),:;…]|\.\s|\.?$)`)
	ipv6Candidate    = lazy.Regexp(`(?i)[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*(?:%[\w.-]+)?`)
	ipv4Candidate    = lazy.Regexp(`\d+(?:\.\d+){3}`)
	absolutePath     = lazy.Regexp(`(^|[\s"'(=]|file://)(?:/[^\s/"')]+/|[A-Za-z]:[\\/]|\\\\)[^\s"')]*`)
)

func withoutURLSecrets(text string) string {
	if strings.Contains(text, ";") && strings.Contains(strings.ToLower(text), "id=") || strings.Contains(text, "/(") {
		text = sessionInPath().ReplaceAllString(text, "${1}${2}"+Placeholder)
	}
	if strings.Contains(text, "@") {
		text = credentials().ReplaceAllString(text, "$1")
	}
	if strings.Contains(text, "?") {
		text = absoluteQuery().ReplaceAllString(text, "$1")
		text = relativeQuery().ReplaceAllString(text, "")
	}
	if strings.Contains(text, "#") {
		text = fragment().ReplaceAllString(text, "$1")
		text = relativeFragment().ReplaceAllString(text, "")
	}
	if strings.ContainsAny(text, "?#") {
		text = afterPath().ReplaceAllString(text, "$1$2")
	}
	return text
}

// Anonymous removes IP addresses and absolute paths from text that is going to be published.
func Anonymous(text string) string {
	text = ipv6Candidate().ReplaceAllStringFunc(text, hideAddress)
	text = ipv4Candidate().ReplaceAllStringFunc(text, hideAddress)
	text = strings.ReplaceAll(text, "[(address)]", "(address)")
	return absolutePath().ReplaceAllString(text, "$1(path)")
}

// hideAddress keeps what only looks like an address, such as a time of day or a browser's version.
func hideAddress(candidate string) string {
	for _, address := range []string{candidate, strings.TrimRight(candidate, ":.")} {
		if _, err := netip.ParseAddr(address); err == nil {
			return "(address)" + candidate[len(address):]
		}
	}
	return candidate
}
