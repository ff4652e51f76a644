// Package probe makes the HTTP requests of a check and reads their answers. It returns facts, never outcomes.
package probe

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// ParseURL reads a page's address as a person typed it. Its errors never repeat a password or a query.
func ParseURL(typed string) (*url.URL, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return nil, errors.New("the URL is empty: give one such as https://example.com/")
	}
	scheme, _, hasScheme := strings.Cut(typed, "://")
	if !hasScheme || strings.ContainsAny(scheme, "/?#@") {
		return nil, missingScheme(typed)
	}
	if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" {
		return nil, fmt.Errorf("the URL's scheme is %q: give an http:// or https:// URL", scheme)
	}
	u, err := url.Parse(lenientReference(typed))
	if err != nil {
		return nil, errors.New("the URL cannot be read: check its host and port, and percent-encode special characters in a password")
	}
	if u.Hostname() == "" {
		return nil, errors.New("the URL has no host: give one such as https://example.com/")
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, errors.New("the URL's port is out of range: give one from 1 to 65535")
	}
	if u.Path == "" {
		u.Path = "/"
	}
	return u, nil
}

func missingScheme(typed string) error {
	u, err := url.Parse("https://" + strings.TrimPrefix(typed, "//"))
	if err != nil || u.Hostname() == "" || u.Hostname() == "http" || u.Hostname() == "https" {
		return errors.New("the URL must start with http:// or https://, as in https://example.com/")
	}
	if IsLoopback(u.Hostname()) {
		u.Scheme = "http"
	}
	return fmt.Errorf("the URL has no scheme: did you mean %s", Display(u))
}

// lenientReference escapes what browsers accept in a URL and Go refuses or would send raw:
// a space, and a percent sign that starts no escape.
func lenientReference(reference string) string {
	var out strings.Builder
	inQuery, inFragment := false, false // Go leaves a query as it is
	for i := range len(reference) {
		c := reference[i]
		inFragment = inFragment || c == '#'
		inQuery = (inQuery || c == '?') && !inFragment
		switch {
		case c == ' ':
			out.WriteString("%20")
		case c == '%' && !inQuery && !madeOf(reference[i+1:min(i+3, len(reference))], digits+"abcdefABCDEF", 2, 2):
			out.WriteString("%25")
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// IsLoopback reports whether a host name means this machine.
func IsLoopback(host string) bool {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	address, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || (err == nil && address.IsLoopback())
}

// Display returns a URL as outputs show it: without credentials, query or fragment.
func Display(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}).String()
}

// Origin is a URL's scheme, host and port in one spelling, so that origins compare with ==.
type Origin string

// OriginOf returns the origin of u.
func OriginOf(u *url.URL) Origin {
	host, port := strings.ToLower(u.Hostname()), u.Port()
	if ascii, err := idna.ToASCII(host); err == nil {
		host = ascii
	}
	switch {
	case port != "":
	case u.Scheme == "https":
		port = "443"
	default:
		port = "80"
	}
	return Origin(u.Scheme + "://" + net.JoinHostPort(host, port))
}
