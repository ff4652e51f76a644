package probe

import (
	"slices"
	"strings"

	"botscent/internal/tech"
)

// headerMarks: the header is there and its value, in lower case, contains the text.
var headerMarks = []struct {
	technology       tech.Name
	header, contains string
}{
	{tech.NextJS, "X-Powered-By", "next.js"},
	{tech.NextJS, "X-Nextjs-Cache", ""},
	{tech.Nuxt, "X-Powered-By", "nuxt"},
	{tech.Express, "X-Powered-By", "express"},
	{tech.Hono, "X-Powered-By", "hono"},
	{tech.Uvicorn, "Server", "uvicorn"},
	{tech.Gunicorn, "Server", "gunicorn"},
	{tech.Werkzeug, "Server", "werkzeug"},
	{tech.WSGIServer, "Server", "wsgiserver"},
}

// markupMarks count in tags and inline scripts only, so that an article about a framework is not one.
var markupMarks = []struct {
	technology tech.Name
	text       string
}{
	{tech.NextJS, "/_next/"},
	{tech.NextJS, "__NEXT_DATA__"},
	{tech.Nuxt, "/_nuxt/"},
	{tech.Nuxt, "__NUXT__"},
	{tech.Astro, "/_astro/"},
	{tech.SvelteKit, "data-sveltekit-"},
	{tech.SvelteKit, "/_app/immutable/"},
	{tech.Remix, "__remixContext"},
}

// Stack returns the frameworks and platforms that the HTML and the headers show.
func (r *Response) Stack() []tech.Name {
	var stack []tech.Name
	for _, mark := range markupMarks {
		if !slices.Contains(stack, mark.technology) && r.MarkupHas(mark.text) {
			stack = append(stack, mark.technology)
		}
	}
	return r.withHeaderMarks(stack)
}

// HeaderStack is Stack without what the HTML shows.
func (r *Response) HeaderStack() []tech.Name { return r.withHeaderMarks(nil) }

func (r *Response) withHeaderMarks(stack []tech.Name) []tech.Name {
	for _, mark := range headerMarks {
		values := r.Header.Values(mark.header)
		if len(values) > 0 && !slices.Contains(stack, mark.technology) && strings.Contains(strings.ToLower(strings.Join(values, ",")), mark.contains) {
			stack = append(stack, mark.technology)
		}
	}
	for _, seen := range r.Hops() {
		stack = append(stack, tech.Name(seen.Name))
	}
	return stack
}
