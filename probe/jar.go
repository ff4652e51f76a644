package probe

import (
	"encoding/hex"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// jar returns cookies byte for byte, as browsers do. Go's jar drops or requotes the many that hold
// JSON, spaces or accents, so it is given each name and value in hex, and decides only their scope.
type jar struct{ scoped *cookiejar.Jar }

func newJar() jar {
	scoped, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	return jar{scoped}
}

func (j jar) store(u *url.URL, lines []string) {
	for _, line := range lines {
		name, value, attributes := splitCookie(line)
		// The x keeps an empty name valid.
		if cookie, err := http.ParseSetCookie("x" + hex.EncodeToString([]byte(name)) + "=" + hex.EncodeToString([]byte(value)) + ";" + attributes); err == nil {
			j.scoped.SetCookies(u, []*http.Cookie{cookie})
		}
	}
}

// pairs returns each name=value to send to u.
func (j jar) pairs(u *url.URL) []string {
	var pairs []string
	for _, cookie := range j.scoped.Cookies(u) {
		name, _ := hex.DecodeString(cookie.Name[1:]) // store wrote both
		value, _ := hex.DecodeString(cookie.Value)
		pairs = append(pairs, strings.TrimPrefix(string(name)+"="+string(value), "="))
	}
	return pairs
}

func splitCookie(line string) (name, value, attributes string) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, named := strings.Cut(pair, "=")
	if !named {
		name, value = "", name
	}
	return trimSpace(name), trimSpace(value), attributes
}

// CookieValue returns the value that a Set-Cookie line sets, without any quotes around it.
func CookieValue(line string) string {
	_, value, _ := splitCookie(line)
	return strings.Trim(value, `"`)
}
