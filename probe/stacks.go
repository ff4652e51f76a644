package probe

import (
	"bytes"
	"slices"
	"strings"
)

// Technology is a framework, a platform or a cache, by the name that people know.
type Technology string

// The technologies for which a fix has words of its own.
const (
	NextJS     Technology = "Next.js"
	Nuxt       Technology = "Nuxt"
	Astro      Technology = "Astro"
	SvelteKit  Technology = "SvelteKit"
	Express    Technology = "Express"
	Hono       Technology = "Hono"
	Vercel     Technology = "Vercel"
	Netlify    Technology = "Netlify"
	Cloudflare Technology = "Cloudflare"
	CloudFront Technology = "CloudFront"
	Fastly     Technology = "Fastly"
	Akamai     Technology = "Akamai"
	Azure      Technology = "Azure Front Door"
	GoogleCDN  Technology = "Google Cloud"
	Bunny      Technology = "Bunny"
	LiteSpeed  Technology = "LiteSpeed"
	Varnish    Technology = "Varnish"
	Nginx      Technology = "nginx"
)

// headerMarks: the header is there and its value, in lower case, contains the text.
var headerMarks = []struct {
	technology       Technology
	header, contains string
}{
	{NextJS, "X-Powered-By", "next.js"},
	{NextJS, "X-Nextjs-Cache", ""},
	{Nuxt, "X-Powered-By", "nuxt"},
	{Express, "X-Powered-By", "express"},
	{Hono, "X-Powered-By", "hono"},
	{"Uvicorn", "Server", "uvicorn"},
	{"Gunicorn", "Server", "gunicorn"},
	{"Werkzeug", "Server", "werkzeug"},
	{"WSGIServer", "Server", "wsgiserver"},
	{Vercel, "X-Vercel-Id", ""},
	{Vercel, "X-Vercel-Cache", ""},
	{Netlify, "X-Nf-Request-Id", ""},
	{Netlify, "Cache-Status", "netlify"},
	{Cloudflare, "Cf-Ray", ""},
	{Cloudflare, "Cf-Cache-Status", ""},
	{CloudFront, "X-Amz-Cf-Id", ""},
	{CloudFront, "X-Cache", "cloudfront"},
	{"Fly.io", "Fly-Request-Id", ""},
	{"Render", "X-Render-Origin-Server", ""},
	{"Railway", "X-Railway-Request-Id", ""},
	{"GitHub Pages", "X-Github-Request-Id", ""},
	{Fastly, "X-Fastly-Request-Id", ""},
	{Fastly, "X-Served-By", "cache-"},
	{Akamai, "Akamai-Cache-Status", ""},
	{Akamai, "X-Cache", "akamai"},
	{Akamai, "Server-Timing", "cdn-cache;"},
	{GoogleCDN, "Via", "1.1 google"},
	{Azure, "X-Azure-Ref", ""},
	{Bunny, "Cdn-Cache", ""},
	{LiteSpeed, "X-Litespeed-Cache", ""},
	{Varnish, "X-Varnish", ""},
	{Nginx, "Server", "nginx"},
	{"Deno Deploy", "Server", "deno"},
}

// markupMarks count in tags and inline scripts only, so that an article about a framework is not one.
var markupMarks = []struct {
	technology Technology
	text       string
}{
	{NextJS, "/_next/"},
	{NextJS, "__NEXT_DATA__"},
	{Nuxt, "/_nuxt/"},
	{Nuxt, "__NUXT__"},
	{Astro, "/_astro/"},
	{SvelteKit, "data-sveltekit-"},
	{SvelteKit, "/_app/immutable/"},
	{"Remix", "__remixContext"},
}

// Stack returns the frameworks and platforms that the HTML and the headers show.
func (r *Response) Stack() []Technology {
	var stack []Technology
	for _, mark := range markupMarks {
		if !slices.Contains(stack, mark.technology) && markupHas(r.Body, mark.text) {
			stack = append(stack, mark.technology)
		}
	}
	for _, mark := range headerMarks {
		values := r.Header.Values(mark.header)
		if len(values) > 0 && !slices.Contains(stack, mark.technology) && strings.Contains(strings.ToLower(strings.Join(values, ",")), mark.contains) {
			stack = append(stack, mark.technology)
		}
	}
	return stack
}

func markupHas(body []byte, text string) bool {
	if !bytes.Contains(body, []byte(text)) {
		return false
	}
	for tag := range elements(body) {
		if tag.name == "script" && strings.Contains(tag.text, text) {
			return true
		}
		for _, attribute := range tag.attributes {
			if strings.Contains(attribute.Key, text) || strings.Contains(attribute.Val, text) {
				return true
			}
		}
	}
	return false
}

// IsHop reports whether this is a platform, a proxy or a cache: something between the application and its visitors.
func (t Technology) IsHop() bool {
	return !slices.Contains([]Technology{NextJS, Nuxt, Astro, SvelteKit, Express, Hono, "Remix", "Uvicorn", "Gunicorn", "Werkzeug", "WSGIServer"}, t)
}
