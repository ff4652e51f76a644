package catalog

import "botscent/projectscan"

const flask = "Flask"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: flask, Python: []string{"flask"}, Serves: true, Survey: surveyFlask},
	Layer:     Server,
	Server:    "call Botscent(app), with the class from botscent.flask",
	Entries:   []Entry{{Name: "botscent.flask", TurnOn: "pass transport=True to the adapter"}},
})

func surveyFlask(f *projectscan.Folder) projectscan.Layout {
	if !f.HasDir(f.Path("static")) {
		return projectscan.Layout{}
	}
	return projectscan.Layout{Static: f.Path("static"), StaticPath: "/static"}
}
