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
		Serves: true, Generated: []string{".svelte-kit"}, Program: viteProgram, Survey: surveySvelteKit,
	},
	Layer:  FullStack,
	Markup: []string{"data-sveltekit-", "/_app/immutable/"},
	Page:   "add `import 'botscent/auto'` to src/hooks.client.ts",
})

// surveySvelteKit takes the options that the Vite plugin is given, since then svelte.config is not read.
func surveySvelteKit(f *projectscan.Folder) projectscan.Layout {
	command, config := viteCommand(f)
	root := command.Cwd
	options := f.Graph.Config(config).Get("plugins").Argument("sveltekit")
	if !options.IsSet() {
		config = f.Find([]string{path.Join(root, "svelte.config")}, ".js", ".ts")
		options = f.Graph.Config(config).Get("kit")
	}
	layout := projectscan.Layout{Sample: config, WhyNoBrowser: onlyOnServer(func(file string) bool { return script.Stem(file) == "+server" })}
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
	routes, _ := options.Get("files", "routes").Path(root, path.Join(source, "routes"))
	layout.NoRoutes = !f.HasDir(routes)
	if off := turnsCSROff(f, routes); off != "" {
		layout.WhyNoBrowser = func(projectscan.Import) string {
			return "imports botscent/auto, but no module runs in the browser, since " + off + " sets csr to false"
		}
		layout.Page = manually("give the page template a script tag for botscent.js, and copy that file among the static assets, since %s sets csr to false", off)
		if page, _ := options.Get("files", "appTemplate").Path(root, path.Join(source, "app.html")); f.HasFile(page) && layout.Static != "" {
			layout.Page = tagPages(f, layout, page)
		}
	}
	return layout
}

// turnsCSROff returns the root layout's file if it has every page go without the framework's scripts; or "".
func turnsCSROff(f *projectscan.Folder, routes string) string {
	for _, stem := range []string{"+layout", "+layout.server"} {
		file := f.Source(path.Join(routes, stem))
		if text, _ := f.Read(file); !strings.Contains(text, "csr") {
			continue
		}
		if m, err := f.Graph.Load(file); err == nil && m.ExportedConst("csr") != nil {
			// `csr = dev` is the documented way to keep the scripts in development alone.
			if value := script.Code(m.ExportedConst("csr")); value == "false" || value == "dev" {
				return file
			}
		}
	}
	return ""
}
