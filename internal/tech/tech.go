// Package tech names the frameworks and platforms that a site can be built on.
package tech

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

// The platforms that run a server half.
const (
	Vercel  Name = "Vercel"
	Netlify Name = "Netlify"
	Workers Name = "Cloudflare Workers"
)
