package catalog

import (
	"path"
	"strings"

	"botscent/projectscan"
)

var netlifyFunction = []string{
	"import { withBotscent } from '" + workersEntry + "'",
	"export default withBotscent((request, context) => context.next())",
	"export const config = { path: '/*' }",
}

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "Netlify", NPM: []string{"@netlify/edge-functions", "@netlify/functions"}, Files: []string{"netlify.toml"}, Generated: []string{".netlify"}, Survey: surveyNetlify,
	},
	Layer:  Platform,
	Server: Manual("create netlify/edge-functions/agents.js with the lines `" + strings.Join(netlifyFunction, "`, `") + "`"),
})

// surveyNetlify only advises: a new edge function runs for every request, and is paid for.
func surveyNetlify(f *projectscan.Folder) (layout projectscan.Layout) {
	build := f.Graph.Config(f.First(f.Path("netlify.toml"))).Get("build")
	base, baseKnown := build.Get("base").Path(f.Dir, ".")
	if folder, known := build.Get("edge_functions").Path(base, "netlify/edge-functions"); known && baseKnown {
		layout.Server = []Step{ByHand{Create{File(path.Join(folder, "agents.js")), netlifyFunction}}}
	}
	// Without a build, what is published is the source.
	if folder, known := build.Get("publish").Path(base, "."); known && build.Get("publish").IsSet() && !build.Get("command").IsSet() && !f.Serves && f.HasDir(folder) && !f.IsGenerated(folder) {
		layout.Static = folder
	}
	return layout
}
