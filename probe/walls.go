package probe

import (
	"strings"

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
	if r.read != nil {
		return r.read.wall
	}
	return r.markedWall()
}

func (r *Response) markedWall() *hop.Wall {
	m := hop.Answer{Status: r.Status, Header: r.Header, PlainHTML: r.Content() == HTML && !r.Decorated(), Start: r.Body[:min(len(r.Body), MaxWallBytes)]}
	m.Location, _ = r.Location() // an unreadable one leads to no login
	for _, tag := range r.markup().readTo(MaxWallBytes) {
		switch {
		case tag.name == "title" && m.Title == "":
			m.Title = strings.Join(strings.Fields(tag.text), " ")
		case tag.name == "script":
			m.ScriptIDs = append(m.ScriptIDs, tag.attribute("id"))
		case tag.name == "iframe":
			m.FrameText += tag.text
		case tag.name == "meta" && tag.attribute("name") == "description":
			m.Description = tag.attribute("content")
		}
	}
	return hop.WallIn(m)
}
