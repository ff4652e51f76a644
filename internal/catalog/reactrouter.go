package catalog

import (
	"path"

	"botscent/projectscan"
)

// React Router is a framework only with its own tools: as a library it runs in a page of Vite's.
var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "React Router", NPM: []string{"@react-router/dev"}, BuiltOn: []string{react, vite}, Serves: true, Generated: []string{".react-router"}, Survey: surveyReactRouter,
	},
	Layer:  FullStack,
	Markup: []string{"__reactRouterContext"},
	Page:   rootRouteAdvice,
})

func surveyReactRouter(f *projectscan.Folder) projectscan.Layout {
	command := f.Command(projectscan.Program{Names: []string{"react-router"}, Commands: []string{"dev", "build"}})
	config := f.Source(path.Join(command.Dir, "react-router.config"))
	return appFolderLayout(f, command, config, f.Graph.Config(config).Get("appDirectory"))
}
