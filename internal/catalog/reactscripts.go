package catalog

import "botscent/projectscan"

// Its page gets the tag, since the bundler of its older versions cannot resolve the library's entries.
var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "Create React App", NPM: []string{"react-scripts"}, Serves: true,
		Survey: func(f *projectscan.Folder) projectscan.Layout {
			return projectscan.Layout{Static: f.Path("public")}
		},
	},
	Layer: Bundler,
})
