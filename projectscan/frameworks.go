package projectscan

import (
	"path"
	"slices"

	"botscent/internal/tech"
)

// framework is a framework or a platform, and what shows it.
type framework struct {
	name        tech.Name
	npm, python []string // dependencies
	files       []string // at the top of a package
	// builtOn is a library that the framework brings along, and that then says nothing more.
	builtOn tech.Name
	// serves marks what makes a package an application, not a library.
	serves bool
}

var frameworks = []framework{
	{name: tech.NextJS, npm: []string{"next"}, files: []string{"next.config.js", "next.config.mjs", "next.config.ts"}, builtOn: tech.React, serves: true},
	{name: tech.Nuxt, npm: []string{"nuxt", "nuxt3"}, builtOn: tech.Vue, serves: true},
	{name: tech.Astro, npm: []string{"astro"}, serves: true},
	{name: tech.SvelteKit, npm: []string{"@sveltejs/kit"}, builtOn: tech.Svelte, serves: true},
	{name: tech.Remix, npm: []string{"@remix-run/react", "@remix-run/dev", "remix"}, builtOn: tech.React, serves: true},
	{name: tech.ReactRouter, npm: []string{"@react-router/dev"}, serves: true},
	{name: tech.Gatsby, npm: []string{"gatsby"}, serves: true},
	{name: tech.Angular, npm: []string{"@angular/core"}, serves: true},
	{name: tech.React, npm: []string{"react"}},
	{name: tech.Vue, npm: []string{"vue"}},
	{name: tech.Svelte, npm: []string{"svelte"}},
	{name: tech.Vite, npm: []string{"vite"}, serves: true},
	{name: tech.Express, npm: []string{"express"}, serves: true},
	{name: tech.Hono, npm: []string{"hono"}, serves: true},
	{name: tech.Django, python: []string{"django"}, serves: true},
	{name: tech.Flask, python: []string{"flask"}, serves: true},
	{name: tech.FastAPI, python: []string{"fastapi"}, builtOn: tech.Starlette, serves: true},
	{name: tech.Starlette, python: []string{"starlette"}, serves: true},
	{name: tech.Workers, npm: []string{"wrangler"}, files: []string{"wrangler.toml", "wrangler.json", "wrangler.jsonc"}, serves: true},
	{name: tech.Netlify, npm: []string{"@netlify/edge-functions", "@netlify/functions"}, files: []string{"netlify.toml"}},
	{name: tech.Vercel, npm: []string{"@vercel/functions", "@vercel/edge"}, files: []string{"vercel.json"}},
}

func isFrameworkFile(file string) bool {
	return slices.ContainsFunc(frameworks, func(f framework) bool { return slices.Contains(f.files, path.Base(file)) })
}

func (f framework) usedBy(pkg *pkg) bool {
	declares := func(dependencies map[string]string, names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { _, ok := dependencies[name]; return ok })
	}
	return declares(pkg.npm, f.npm) || declares(pkg.python, f.python) ||
		slices.ContainsFunc(f.files, func(name string) bool { return slices.Contains(pkg.files, name) })
}

func frameworkNames(packages []*pkg) (names []tech.Name) {
	var implied []tech.Name
	for _, f := range frameworks {
		if slices.ContainsFunc(packages, f.usedBy) && !slices.Contains(implied, f.name) {
			names = append(names, f.name)
			if implied = append(implied, f.builtOn); f.serves {
				implied = append(implied, tech.Vite) // it is only their build tool
			}
		}
	}
	return names
}

func (p *pkg) serves() bool {
	return slices.ContainsFunc(frameworks, func(f framework) bool { return f.serves && f.usedBy(p) })
}
