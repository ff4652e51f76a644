package catalog

import (
	"path"

	"botscent/projectscan"
)

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "Remix", NPM: []string{"@remix-run/react", "@remix-run/dev"}, BuiltOn: []string{react, vite}, Serves: true, Survey: surveyRemix,
		Program: projectscan.Program{Names: []string{"remix"}, Commands: []string{"dev", "build", "vite:dev", "vite:build"}, Switches: []string{"--manual"}},
	},
	Layer:  FullStack,
	Markup: []string{"__remixContext"},
	Page:   rootRouteAdvice,
})

// surveyRemix reads the options of its Vite plugin, or else the configuration of its own compiler.
func surveyRemix(f *projectscan.Folder) projectscan.Layout {
	config := f.Source(path.Join(f.Started.Dir, "vite.config"))
	plugins := f.Graph.Config(config).Get("plugins")
	options := plugins.Argument("vitePlugin").Or(plugins.Argument("remix"))
	if own := f.Source(path.Join(f.Started.Dir, "remix.config")); own != "" && !options.IsSet() {
		config, options = own, f.Graph.Config(own)
	}
	layout := appFolderLayout(f, "remix", config, options.Get("appDirectory"))
	// A server of CommonJS would have to require the component, so the browser's own entry is the safer place.
	if format := options.Get("serverModuleFormat"); layout.Sample != "" && (format.MayBe("cjs") || !format.IsSet() && f.VersionOf("@remix-run/react").Before(2, 0)) {
		if client := f.Source(path.Join(path.Dir(layout.Sample), "entry.client")); client != "" {
			layout.Page = []Step{importAuto(client)}
		} else if reason := whyRequireFails(f); reason != "" {
			layout.Page = []Step{Refusal{File(layout.Sample), reason + nodeThatCan, "run `npx remix reveal`, and add `import 'botscent/auto'` to the entry.client file that it makes"}}
		}
	}
	return layout
}
