package probe

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"
)

// ParseURL reads a page's address as a person typed it. Its errors never repeat a password or a query.
func ParseURL(typed string) (*url.URL, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return nil, errors.New("the URL is empty: give one such as https://example.com/")
	}
	scheme, rest, hasScheme := strings.Cut(typed, "://")
	if !hasScheme || strings.ContainsAny(scheme, "/?#@") {
		return nil, missingScheme(typed)
	}
	if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" {
		return nil, fmt.Errorf("the URL's scheme is %q: give an http:// or https:// URL", scheme)
	}
	if rest == "" || strings.ContainsAny(rest[:1], "/?#:") {
		return nil, errors.New("the URL has no host: give one such as https://example.com/")
	}
	u, err := asNetURL(whatwg.Parse(typed))
	if err != nil || u.Port() == "0" {
		return nil, errors.New("the URL cannot be read: check its host, give a port from 1 to 65535, and percent-encode special characters in a password")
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

// IsLoopback reports whether a host name means this machine.
func IsLoopback(host string) bool {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	address, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || (err == nil && address.IsLoopback())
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
