package catalog

import (
	"path"
	"strings"

	"botscent/projectscan"
)

// rootRouteLayout is for a React framework that has no index.html: its root route renders the document.
// client is the module that hydrates it, or "".
func rootRouteLayout(f *projectscan.Folder, root, client string) projectscan.Layout {
	layout := projectscan.Layout{Sample: root}
	command, config := viteCommand(f)
	settings := f.Graph.Config(config)
	layout.Static, layout.StaticPath = served(settings.Get("publicDir"), command.Dir, "public", settings.Get("base"))
	switch text, _ := f.Read(root); {
	case strings.Contains(text, "</body>") && !strings.Contains(text, "<Scripts"):
		layout.Page = []Step{renderInBody(root), Manual("see that it renders <Scripts />, without which no component runs in the browser")}
	case strings.Contains(text, "</body>"):
		layout.Page = []Step{renderInBody(root)}
	case strings.Contains(text, "<Outlet"):
		layout.Page = []Step{renderBeside(root, "Outlet")}
	case client != "":
		layout.Page = []Step{importAuto(client)}
	case root != "":
		layout.Page = manually("render <Botscent /> from botscent/react, once, in the component of the root route, %s", root)
	}
	return layout
}

// appFolderLayout finds root.tsx and entry.client.tsx in the folder that a setting names.
func appFolderLayout(f *projectscan.Folder, program, config string, folder projectscan.Setting) projectscan.Layout {
	switch app, known := folder.Path(f.Started.Dir, "app"); {
	case f.Started.Unknown:
		return projectscan.Layout{Page: unknownFolder(f, program, rootRouteAdvice)}
	case !known:
		return projectscan.Layout{Page: unreadable(config, "appDirectory", rootRouteAdvice)}
	default:
		return rootRouteLayout(f, f.Source(path.Join(app, "root")), f.Source(path.Join(app, "entry.client")))
	}
}

const rootRouteAdvice Manual = "render <Botscent /> from botscent/react inside the <body> of the root route, which is usually app/root.tsx"
