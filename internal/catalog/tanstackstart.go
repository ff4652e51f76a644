package catalog

import (
	"cmp"
	"path"
	"slices"

	"botscent/internal/base/script"
	"botscent/projectscan"
)

const tanStackAdvice Manual = "render <Botscent /> from botscent/react inside the <body> of the root route, which is usually src/routes/__root.tsx"

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "TanStack Start", NPM: []string{"@tanstack/react-start", "@tanstack/start"}, BuiltOn: []string{react, vite},
		Serves: true, Generated: []string{".tanstack", ".vinxi", ".nitro"}, Program: viteProgram, Survey: surveyTanStackStart,
	},
	Layer:  FullStack,
	Markup: []string{"$_TSR", "__TSR_SSR__"},
	Page:   tanStackAdvice,
})

func surveyTanStackStart(f *projectscan.Folder) projectscan.Layout {
	command, config := viteCommand(f)
	options := f.Graph.Config(config).Get("plugins").Argument("tanstackStart")
	source, sourceKnown := options.Get("srcDirectory").Or(options.Get("tsr", "srcDirectory")).Path(command.Dir, "src")
	routes, routesKnown := options.Get("router", "routesDirectory").Path(source, "routes")
	if command.Unknown || !sourceKnown || !routesKnown {
		return projectscan.Layout{Page: unreadable(cmp.Or(config, f.Path("package.json")), "The folder of the routes", tanStackAdvice)}
	}
	root := f.Source(path.Join(routes, "__root"))
	if root == "" { // earlier releases kept these settings in several other places
		if roots := slices.DeleteFunc(slices.Clone(f.Files()), func(file string) bool { return script.Stem(file) != "__root" }); len(roots) == 1 {
			root = roots[0]
		}
	}
	return rootRouteLayout(f, root, f.Source(path.Join(source, "client")))
}
