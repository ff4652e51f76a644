package catalog

import "botscent/projectscan"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: "Remix", NPM: []string{"@remix-run/react", "@remix-run/dev", "remix"}, BuiltOn: []string{react, vite}, Serves: true},
	Layer:     FullStack,
	Markup:    []string{"__remixContext"},
	Page:      "render <Botscent /> from botscent/react in the root route, app/root.tsx",
})
