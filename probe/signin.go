package probe

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// maxRefreshDelay, in seconds, tells a redirect from a page that leaves when its session times out.
const maxRefreshDelay = 5

// Refresh returns where the page sends a browser at once, by its header or its meta tag, or nil.
func (r *Response) Refresh() *url.URL {
	value := r.Header.Get("Refresh")
	if value == "" && mentionsRefresh(r.Body) {
		if at := slices.IndexFunc(r.elements(), func(tag *element) bool { return tag.isHeader("Refresh") }); at >= 0 {
			value = r.elements()[at].Get("content")
		}
	}
	value = strings.TrimSpace(value)
	end := strings.IndexAny(value+";", ";, ")
	delay, err := strconv.ParseFloat(value[:end], 64)
	target := strings.TrimLeft(value[end:], ";, ")
	if rest, named := cutPrefixFold(target, "url"); named && strings.HasPrefix(strings.TrimSpace(rest), "=") {
		target = strings.TrimSpace(rest)[1:]
	}
	if target = strings.Trim(target, `"' `); err != nil || delay > maxRefreshDelay || target == "" {
		return nil
	}
	if next, err := NewResolver(r.URL).Resolve(target); err == nil && IsWeb(next) {
		return next
	}
	return nil
}

// mentionsRefresh spares a plain check the reading of the whole page.
func mentionsRefresh(body []byte) bool {
	return bytes.Contains(body, []byte("efresh")) || bytes.Contains(body, []byte("EFRESH"))
}

// Passwords counts a page's fields for a password.
type Passwords struct {
	// Asked are in view and empty. New are those of them for choosing one.
	Asked, New int
	// Idle are hidden, as in a closed dialog, or filled in.
	Idle int
}

// Passwords reads the markup alone: a style sheet may hide more, and a script may show more.
func (r *Response) Passwords() (fields Passwords) {
	for _, tag := range r.elements() {
		switch {
		case tag.name != "input" || !strings.EqualFold(tag.Get("type"), "password"):
		case tag.hidden || tag.Get("value") != "":
			fields.Idle++
		case strings.Contains(strings.ToLower(tag.Get("autocomplete")), "new-password"):
			fields.Asked, fields.New = fields.Asked+1, fields.New+1
		default:
			fields.Asked++
		}
	}
	return fields
}
