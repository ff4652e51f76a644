package catalog

import (
	"path"

	"botscent/internal/catalog/hop"
	"botscent/internal/fix/javascript"
	"botscent/projectscan"
)

const (
	nuxtEntry         = "botscent/nuxt"
	nuxtAdvice Manual = "add 'botscent/nuxt' to modules in the Nuxt config"
)

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "Nuxt", NPM: []string{"nuxt", "nuxt3"}, BuiltOn: []string{vue, vite},
		Serves: true, Generated: []string{".nuxt", ".output"}, KeyValueFile: ".nuxtrc", Survey: surveyNuxt,
		Program: projectscan.Program{
			Names: []string{"nuxt", "nuxi"}, Commands: []string{"dev", "build", "generate"}, Switches: []string{"--open", "-o", "--https", "--prerender", "--no-fork"},
		},
	},
	Layer:   FullStack,
	Headers: []hop.Mark{{Header: "X-Powered-By", Contains: "nuxt"}},
	Markup:  []string{"/_nuxt/", "__NUXT__"},
	Page:    nuxtAdvice,
	Entries: []Entry{{Name: nuxtEntry, Starts: WhenListed}},
})

func surveyNuxt(f *projectscan.Folder) projectscan.Layout {
	root := f.Started.Dir
	if root == f.Started.Cwd {
		root = path.Join(root, f.Started.Flag("--cwd"))
	}
	switch {
	case f.VersionOf("nuxt").Before(3, 0):
		return projectscan.Layout{Page: manually("copy node_modules/botscent/dist/botscent.js to static/, and add `{ src: '/botscent.js', defer: true }` to head.script in the config, since the module needs Nuxt 3")}
	case f.Started.Unknown || !f.HasDir(root):
		return projectscan.Layout{Page: unknownFolder(f, "nuxt", nuxtAdvice)}
	}
	stems := []string{path.Join(root, "nuxt.config"), path.Join(root, ".config/nuxt"), path.Join(root, ".config/nuxt.config")}
	config := f.Find(stems, ".js", ".ts", ".mjs", ".cjs", ".mts", ".cts")
	layout := projectscan.Layout{Sample: config, Page: []Step{addToList(config, "modules", javascript.ListItem{Entry: nuxtEntry})}}
	if data := f.Find(stems, ".json", ".jsonc", ".json5", ".yaml", ".yml", ".toml"); config == "" && data != "" {
		layout.Page = []Step{Refusal{File(data), data + " is no script, and a new nuxt.config would hide it", Manual("add botscent/nuxt to modules in " + data)}}
	} else if config == "" {
		layout.NoRoutes = !f.HasFile(path.Join(root, "app.vue")) && !f.HasDir(path.Join(root, "pages")) && !f.HasDir(path.Join(root, "app"))
		layout.Page = []Step{Create{File(path.Join(root, "nuxt.config"+f.Extension(""))), []string{"export default defineNuxtConfig({", "  modules: ['botscent/nuxt'],", "});"}}}
	}
	settings := f.Graph.Config(config)
	layout.Static, layout.StaticPath = served(settings.Get("dir", "public"), root, "public", settings.Get("app", "baseURL"))
	layout.WhyNoBrowser = onlyOnServer(func(file string) bool { return isUnder(file, root, "server") })
	return layout
}
