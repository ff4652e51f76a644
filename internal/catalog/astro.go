package catalog

import (
	"path"

	"botscent/internal/catalog/hop"
	"botscent/internal/fix/javascript"
	"botscent/projectscan"
)

const (
	astroEntry         = "botscent/astro"
	astroAdvice Manual = "add botscent(), the default export of botscent/astro, to integrations in the Astro config"
)

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "Astro", NPM: []string{"astro"}, BuiltOn: []string{vite},
		Serves: true, Generated: []string{".astro"}, Component: ".astro", FrontMatter: true, Survey: surveyAstro,
		Program: projectscan.Program{Names: []string{"astro"}, Commands: []string{"dev", "build"}, Switches: []string{"--open", "--verbose", "--force"}},
	},
	Layer:  FullStack,
	Markup: []string{"/_astro/"},
	Page:   astroAdvice, Server: astroAdvice,
	Entries: []Entry{{Name: astroEntry, Exports: []string{"default"}, Starts: WhenUsed, TurnOn: "pass { transport: 'always' } to the integration"}},
	Cache: &hop.Hop{
		Name: "Astro", Marks: []hop.Mark{{Header: "X-Astro-Cache"}},
		Advice: hop.Advice{Honour: "In Astro, take this page out of the route cache: remove its entry from routeRules and its call of Astro.cache.set()"},
	},
})

// surveyAstro has one step for both halves.
func surveyAstro(f *projectscan.Folder) projectscan.Layout {
	root, named := path.Join(f.Started.Cwd, f.Started.Flag("--root")), f.Started.Flag("--config")
	config := f.Find([]string{path.Join(root, "astro.config")}, ".mjs", ".js", ".ts", ".mts", ".cjs", ".cts")
	if named != "" {
		config = f.First(path.Join(root, named))
	}
	steps := []Step{addToList(config, "integrations", javascript.ListItem{Entry: astroEntry, Called: true})}
	switch {
	case f.Started.Unknown || !f.HasDir(root) || named != "" && config == "":
		steps = unreadable(f.Path("package.json"), "The configuration that the scripts give to astro", astroAdvice)
	case config == "":
		steps = []Step{Create{File(path.Join(root, "astro.config.mjs")), []string{
			"import { defineConfig } from 'astro/config';", "import botscent from 'botscent/astro';", "",
			"export default defineConfig({", "  integrations: [botscent()],", "});",
		}}}
	}
	layout, settings := projectscan.Layout{Page: steps, Server: steps, Sample: config, NoRoutes: config == "" && !f.HasDir(path.Join(root, "src/pages"))}, f.Graph.Config(config)
	layout.Static, layout.StaticPath = served(settings.Get("publicDir"), root, "public", settings.Get("base"))
	if output, _ := settings.Get("output").Text("static"); output == "static" || output == "hybrid" {
		layout.Bypass = &projectscan.Bypass{
			Code:  Prerendered,
			Cause: "Astro prerenders a page unless told otherwise, and no adapter runs for a prerendered one.",
			Fix:   "Nothing, if the page half is enough here. For an entry, give the page `export const prerender = false` and the site an Astro server adapter, or put botscent/vercel or botscent/workers in front.",
			Entry: astroEntry,
		}
	}
	return layout
}
