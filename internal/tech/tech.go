// Package tech names the frameworks, platforms and caches that a site can be built on.
package tech

import "slices"

// Name is a technology, spelt as people know it.
type Name string

// What applications are written with and served by.
const (
	NextJS      Name = "Next.js"
	Nuxt        Name = "Nuxt"
	Astro       Name = "Astro"
	SvelteKit   Name = "SvelteKit"
	Remix       Name = "Remix"
	ReactRouter Name = "React Router"
	Gatsby      Name = "Gatsby"
	Angular     Name = "Angular"
	React       Name = "React"
	Vue         Name = "Vue"
	Svelte      Name = "Svelte"
	Vite        Name = "Vite"
	Express     Name = "Express"
	Hono        Name = "Hono"
	Django      Name = "Django"
	Flask       Name = "Flask"
	FastAPI     Name = "FastAPI"
	Starlette   Name = "Starlette"
	Uvicorn     Name = "Uvicorn"
	Gunicorn    Name = "Gunicorn"
	Werkzeug    Name = "Werkzeug"
	WSGIServer  Name = "WSGIServer"
)

// The hops for which a fix has words of its own.
const (
	Vercel     Name = "Vercel"
	Netlify    Name = "Netlify"
	Workers    Name = "Cloudflare Workers"
	Cloudflare Name = "Cloudflare"
	CloudFront Name = "CloudFront"
	Fastly     Name = "Fastly"
	Akamai     Name = "Akamai"
	Azure      Name = "Azure Front Door"
	GoogleCDN  Name = "Google Cloud"
	Bunny      Name = "Bunny"
	LiteSpeed  Name = "LiteSpeed"
	Varnish    Name = "Varnish"
	Nginx      Name = "nginx"
)

// IsHop reports whether this is a platform, a proxy or a cache: something between the application and its visitors.
func (n Name) IsHop() bool {
	return !slices.Contains([]Name{
		NextJS, Nuxt, Astro, SvelteKit, Remix, ReactRouter, Gatsby, Angular, React, Vue, Svelte, Vite, Express, Hono,
		Django, Flask, FastAPI, Starlette, Uvicorn, Gunicorn, Werkzeug, WSGIServer,
	}, n)
}
