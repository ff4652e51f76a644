package catalog

import (
	"cmp"
	"path"
	"strings"

	"botscent/internal/base/script"
	"botscent/projectscan"
)

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "SvelteKit", NPM: []string{"@sveltejs/kit"}, BuiltOn: []string{svelte, vite},
		Serves: true, Generated: []string{".svelte-kit"}, Survey: surveySvelteKit,
	},
	Layer:  FullStack,
	Markup: []string{"data-sveltekit-", "/_app/immutable/"},
	Page:   "add `import 'botscent/auto'` to src/hooks.client.ts",
})

// surveySvelteKit takes the options that the Vite plugin is given, since then svelte.config is not read.
func surveySvelteKit(f *projectscan.Folder) projectscan.Layout {
	command, config := viteCommand(f)
	if command.Elsewhere {
		return projectscan.Layout{}
	}
	root := command.Cwd
	options := f.Graph.Config(config).Get("plugins").Argument("sveltekit")
	if !options.IsSet() {
		config = configFile(f, []string{path.Join(root, "svelte.config")}, ".js", ".ts")
		options = f.Graph.Config(config).Get("kit")
	}
	layout := projectscan.Layout{Sample: config, WhyNoBrowser: func(use projectscan.Import) string {
		if stemOf(use.File) == "+server" {
			return runsOnServer
		}
		return ""
	}}
	layout.Static, layout.StaticPath = served(options.Get("files", "assets"), root, "static", options.Get("paths", "base"))
	source, sourceKnown := options.Get("files", "src").Text("src")
	client := options.Get("files", "hooks", "client")
	stem, known := client.Path(root, path.Join(source, "hooks.client"))
	if !known || !sourceKnown && !client.IsSet() || command.Unknown {
		layout.Page = unreadable(cmp.Or(config, f.Path("package.json")), "files.hooks.client", "add `import 'botscent/auto'` to the client hook that SvelteKit's options name")
		return layout
	}
	if script.IsSource(stem) {
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	layout.Hook = f.Source(path.Join(stem, "index"), stem)
	layout.Page = importAutoOrCreate(layout.Hook, stem+f.Extension(config))
	return layout
}
