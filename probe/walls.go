package probe

import (
	"strings"
	"sync"

	"botscent/internal/catalog/hop"
)

// MaxWallBytes is how much of a body is searched for a wall; challenge pages show their marks early.
const MaxWallBytes = 64 << 10

// Wall returns the wall that gave this response or redirected to it, or nil.
func (r *Response) Wall() *hop.Wall {
	// Chrome follows a redirect to a login. A visit that came back to the site has passed it.
	for _, redirect := range r.Redirects {
		if next, _ := redirect.Location(); next == nil || (OriginOf(redirect.URL) == OriginOf(r.URL) && Display(next) != Display(r.URL)) {
			continue
		}
		if wall := redirect.Wall(); wall != nil && wall.Login {
			return wall
		}
	}
	return r.reading().wall
}

func markedWall(r *Response, isPlainHTML bool) *hop.Wall {
	start := r.Body[:min(len(r.Body), MaxWallBytes)]
	location, _ := r.Location() // an unreadable one leads to no login
	return hop.WallIn(hop.Answer{
		Status: r.Status, Header: r.Header, Location: location, PlainHTML: isPlainHTML,
		Start: start, Markup: sync.OnceValue(func() hop.Markup { return wallMarks(readMarkup(start, r.Header)) }),
	})
}

func wallMarks(page *markup) (m hop.Markup) {
	for _, tag := range page.elements {
		switch {
		case tag.name == "title" && m.Title == "":
			m.Title = strings.Join(strings.Fields(tag.text), " ")
		case tag.name == "script":
			m.ScriptIDs = append(m.ScriptIDs, tag.Get("id"))
		case tag.name == "iframe":
			m.FrameText += tag.text
		case tag.name == "meta" && tag.Get("name") == "description":
			m.Description = tag.Get("content")
		}
	}
	return m
}
