package probe

import (
	"net/url"
	"strings"
	"sync"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"botscent/internal/base/lazy"
)

// Resolver reads the references of one document by the URL standard, as a browser does.
type Resolver struct {
	base *url.URL
	// parsed is the base as the standard's parser has it, which most references do without.
	parsed func() (*whatwg.Url, error)
}

// NewResolver takes the URL that references start from.
func NewResolver(base *url.URL) Resolver {
	return Resolver{base, sync.OnceValues(func() (*whatwg.Url, error) { return whatwg.Parse(Href(base)) })}
}

// Resolve returns the URL that a link, a tag or a Location names.
func (r Resolver) Resolve(reference string) (*url.URL, error) {
	if path := strings.TrimPrefix(reference, r.base.Scheme+"://"+r.base.Host); IsWeb(r.base) && isPlainPath(path) {
		return &url.URL{Scheme: r.base.Scheme, Host: r.base.Host, Path: path}, nil
	}
	base, err := r.parsed()
	if err != nil { // only absolute references resolve
		return asNetURL(whatwg.Parse(reference))
	}
	return asNetURL(base.Parse(reference))
}

// isPlainPath knows the paths that the standard leaves as they are. They are most links, and its parser is slow.
func isPlainPath(path string) bool {
	const plain = "/abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"
	return strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") && !strings.Contains(path, "/.") && strings.Trim(path, plain) == ""
}

func asNetURL(parsed *whatwg.Url, err error) (*url.URL, error) {
	if err != nil {
		return nil, err
	}
	// Chrome also encodes these two.
	path := strings.ReplaceAll(strings.ReplaceAll(parsed.Pathname(), "|", "%7C"), "^", "%5E")
	u := &url.URL{Scheme: parsed.Scheme(), Host: parsed.Host(), Path: unescaped(path), RawQuery: parsed.Query(), Fragment: unescaped(parsed.Fragment())}
	if u.EscapedPath() != path {
		u.RawPath = path
	}
	if u.EscapedFragment() != parsed.Fragment() {
		u.RawFragment = parsed.Fragment()
	}
	if parsed.Password() != "" {
		u.User = url.UserPassword(unescaped(parsed.Username()), unescaped(parsed.Password()))
	} else if parsed.Username() != "" {
		u.User = url.User(unescaped(parsed.Username()))
	}
	return u, nil
}

// unescaped leaves a percent sign that starts no escape.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// SentPath returns the path as a browser sends it. net/url would escape a bare percent sign.
func SentPath(u *url.URL) string {
	if u.RawPath != "" && u.RawPath == u.Path {
		return u.RawPath
	}
	return u.EscapedPath()
}

// Href returns the URL as a browser spells it, without credentials.
func Href(u *url.URL) string {
	tail := url.URL{RawQuery: u.RawQuery, Fragment: u.Fragment, RawFragment: u.RawFragment}
	return Display(u) + tail.String()
}

// Display returns a URL as outputs show it: without credentials, query or fragment.
func Display(u *url.URL) string { return u.Scheme + "://" + u.Host + SentPath(u) }

// sessionParameter is how Java servers keep a session for a client that has sent no cookie yet.
var sessionParameter = lazy.Regexp(`(?i);jsessionid=[^/;]*`)

// WithoutSession returns a copy without credentials, fragment, or a session's id in its path, which is new for every visit.
func WithoutSession(u *url.URL) *url.URL {
	page := &url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath, RawQuery: u.RawQuery}
	if strings.Contains(page.Path, ";") {
		page.Path, page.RawPath = sessionParameter().ReplaceAllString(page.Path, ""), sessionParameter().ReplaceAllString(page.RawPath, "")
	}
	return page
}

// IsWeb reports whether a URL can be requested.
func IsWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" }

// IsSecureContext reports whether a browser trusts the URL with all its features.
func IsSecureContext(u *url.URL) bool { return u.Scheme == "https" || IsLoopback(u.Hostname()) }
