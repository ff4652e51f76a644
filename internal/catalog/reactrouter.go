package catalog

import "botscent/projectscan"

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "React Router", NPM: []string{"@react-router/dev"}, BuiltOn: []string{react, vite}, Serves: true, Generated: []string{".react-router"},
	},
	Layer: FullStack,
	Page:  "render <Botscent /> from botscent/react in the root route, app/root.tsx",
})
