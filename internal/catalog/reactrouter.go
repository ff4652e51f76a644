package catalog

import (
	"path"

	"botscent/projectscan"
)

// React Router is a framework only with its own tools: as a library it runs in a page of Vite's.
var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "React Router", NPM: []string{"@react-router/dev"}, BuiltOn: []string{react, vite}, Serves: true, Generated: []string{".react-router"}, Survey: surveyReactRouter,
		Program: projectscan.Program{Names: []string{"react-router"}, Commands: []string{"dev", "build"}},
	},
	Layer:  FullStack,
	Markup: []string{"__reactRouterContext"},
	Page:   rootRouteAdvice,
})

func surveyReactRouter(f *projectscan.Folder) projectscan.Layout {
	config := f.Source(path.Join(f.Started.Dir, "react-router.config"))
	return appFolderLayout(f, "react-router", config, f.Graph.Config(config).Get("appDirectory"))
}
