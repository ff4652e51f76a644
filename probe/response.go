package probe

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"botscent/internal/catalog/hop"
)

// Response is the final answer of one visit, by the HTTP client or by Chrome.
type Response struct {
	URL    *url.URL
	Status int
	Header http.Header
	// Body holds the first bytes only when BodyCut is set.
	Body    []byte
	BodyCut bool
	// Redirects are the answers that led here, without their bodies.
	Redirects []*Response
	// SentAt and ReceivedAt are this machine's time when the request left and when the headers came.
	SentAt, ReceivedAt time.Time
	// Unfollowed is where this redirect leads, when the navigation chose not to go there.
	Unfollowed *url.URL

	read *reading
}

// reading is what the rules ask of a response again and again.
type reading struct {
	timing  Timing
	content Content
	hops    []*hop.Hop
	reports []CacheReport
	wall    *hop.Wall
	// markup is read by the first question about it, since most answers get none.
	markup func() *markup
}

// Settle reads the response once for all the questions to come. Call it when the headers and the body are final.
func (r *Response) Settle() { r.read = newReading(r) }

func (r *Response) reading() *reading {
	if r.read != nil {
		return r.read
	}
	return newReading(r)
}

func newReading(r *Response) *reading {
	read := &reading{
		timing:  ParseTiming(r.Header.Values("Server-Timing")),
		content: contentOf(r),
		hops:    hop.Seen(r.Header),
		markup:  sync.OnceValue(func() *markup { return readMarkup(r.Body, r.Header) }),
	}
	read.reports = readCacheReports(r.Header, read.hops)
	read.wall = markedWall(r, read.content == HTML && len(read.timing.Entries) == 0)
	return read
}

// Timing returns the response's botscent entries and the count of its other metrics.
func (r *Response) Timing() Timing { return r.reading().timing }

// Decorated reports whether the response has a botscent entry, well-formed or not.
func (r *Response) Decorated() bool { return len(r.Timing().Entries) > 0 }

// CacheControl returns the header's lines as one value.
func (r *Response) CacheControl() string { return strings.Join(r.Header.Values("Cache-Control"), ", ") }

// NoStore reports whether Cache-Control has the no-store directive.
func (r *Response) NoStore() bool {
	_, has := directives(r.Header.Values("Cache-Control"))["no-store"]
	return has
}

// Stripped reports whether a hop seems to have removed an entry. An adapter writes no-store with
// every entry, while a copy that a correct cache kept has neither. But a page can send no-store of
// its own, so only an answer for a URL that no cache has seen proves it.
func (r *Response) Stripped() bool { return !r.Decorated() && !r.HitInFront() && r.NoStore() }

// ClockSkew returns how far the Date header is ahead of this machine's clock.
func (r *Response) ClockSkew() (time.Duration, bool) {
	date, err := http.ParseTime(r.Header.Get("Date"))
	return date.Sub(r.ReceivedAt), err == nil
}

// IsPage reports whether the answer is the site's content, not an error or a wall.
func (r *Response) IsPage() bool {
	return r.Status < http.StatusBadRequest && r.Unfollowed == nil && r.Wall() == nil
}

// Content is what a browser does with a response.
type Content string

// The kinds of content, worded to follow "the answer is".
const (
	HTML      Content = "an HTML page"
	Download  Content = "a download"
	NoContent Content = "empty"
	OtherData Content = "not HTML"
)

// Content tells whether a browser would show the response as a page that can run scripts.
func (r *Response) Content() Content { return r.reading().content }

func contentOf(r *Response) Content {
	firstPart := func(value string) string {
		part, _, _ := strings.Cut(value, ";")
		return strings.ToLower(trimSpace(part))
	}
	mediaType := ""
	if types := members(r.Header.Values("Content-Type")); len(types) > 0 {
		mediaType = firstPart(types[len(types)-1]) // browsers take the last
	}
	if mediaType == "" {
		mediaType = firstPart(http.DetectContentType(r.Body))
	}
	switch {
	case r.Status == http.StatusNoContent || r.Status == http.StatusResetContent:
		return NoContent
	case firstPart(r.Header.Get("Content-Disposition")) == "attachment":
		return Download
	case mediaType == "text/html" || mediaType == "application/xhtml+xml":
		return HTML
	default:
		return OtherData
	}
}

// Contains reports whether a header line or the body holds text.
func (r *Response) Contains(text string) bool {
	for name, values := range r.Header {
		for _, value := range values {
			// Go changes the case of names, so text that starts with one is compared without case there.
			rest, named := cutPrefixFold(text, name+":")
			if strings.Contains(value, text) || (named && strings.HasPrefix(value, trimSpace(rest))) {
				return true
			}
		}
	}
	return bytes.Contains(r.Body, []byte(text))
}

func cutPrefixFold(text, prefix string) (string, bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// Location returns where a redirect leads, and nil for any other response.
func (r *Response) Location() (*url.URL, error) {
	if !r.isRedirect() {
		return nil, nil
	}
	return NewResolver(r.URL).Resolve(r.Header.Get("Location"))
}

func (r *Response) isRedirect() bool {
	statuses := []int{http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}
	return slices.Contains(statuses, r.Status) && r.Header.Get("Location") != ""
}
