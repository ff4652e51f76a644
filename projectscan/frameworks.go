package projectscan

import (
	"path"
	"slices"
)

// framework is a framework or a platform, and what shows it.
type framework struct {
	name        string
	npm, python []string // dependencies
	files       []string // at the top of a package
	// builtOn is a library that the framework brings along, and that then says nothing more.
	builtOn string
	// serves marks what makes a package an application, not a library.
	serves bool
}

var frameworks = []framework{
	{name: "Next.js", npm: []string{"next"}, files: []string{"next.config.js", "next.config.mjs", "next.config.ts"}, builtOn: "React", serves: true},
	{name: "Nuxt", npm: []string{"nuxt", "nuxt3"}, builtOn: "Vue", serves: true},
	{name: "Astro", npm: []string{"astro"}, serves: true},
	{name: "SvelteKit", npm: []string{"@sveltejs/kit"}, builtOn: "Svelte", serves: true},
	{name: "Remix", npm: []string{"@remix-run/react", "@remix-run/dev", "remix"}, builtOn: "React", serves: true},
	{name: "React Router", npm: []string{"@react-router/dev"}, serves: true},
	{name: "Gatsby", npm: []string{"gatsby"}, serves: true},
	{name: "Angular", npm: []string{"@angular/core"}, serves: true},
	{name: "React", npm: []string{"react"}},
	{name: "Vue", npm: []string{"vue"}},
	{name: "Svelte", npm: []string{"svelte"}},
	{name: "Express", npm: []string{"express"}, serves: true},
	{name: "Hono", npm: []string{"hono"}, serves: true},
	{name: "Django", python: []string{"django"}, serves: true},
	{name: "Flask", python: []string{"flask"}, serves: true},
	{name: "FastAPI", python: []string{"fastapi"}, builtOn: "Starlette", serves: true},
	{name: "Starlette", python: []string{"starlette"}, serves: true},
	{name: "Cloudflare Workers", npm: []string{"wrangler"}, files: []string{"wrangler.toml", "wrangler.json", "wrangler.jsonc"}, serves: true},
	{name: "Netlify", npm: []string{"@netlify/edge-functions", "@netlify/functions"}, files: []string{"netlify.toml"}},
	{name: "Vercel", npm: []string{"@vercel/functions", "@vercel/edge"}, files: []string{"vercel.json"}},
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

func frameworkNames(packages []*pkg) (names []string) {
	var implied []string
	for _, f := range frameworks {
		if slices.ContainsFunc(packages, f.usedBy) && !slices.Contains(implied, f.name) {
			names = append(names, f.name)
			implied = append(implied, f.builtOn)
		}
	}
	return names
}

func (p *pkg) serves() bool {
	return slices.ContainsFunc(frameworks, func(f framework) bool { return f.serves && f.usedBy(p) })
}
