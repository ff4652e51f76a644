package catalog

import (
	"path"

	"botscent/projectscan"
)

const (
	autoEntry   = "botscent/auto"
	serverEntry = "botscent/server"
	scriptName  = "botscent.js"
)

// What holds for a site on any framework, or on none.
var _ = register(Framework{
	Framework: projectscan.Framework{Survey: surveyAnySite},
	Layer:     anySite,
	DevMarks:  []string{"webpack.js?v=", "webpack-dev-server"},
	Entries: []Entry{
		{Name: "botscent", Starts: WhenCalled},
		{Name: autoEntry, Starts: OnImport},
		{Name: serverEntry},
		{Name: scriptName, Starts: WhenListed},
		{Name: "botscent.min.js", Starts: WhenListed},
	},
})

// surveyAnySite gives the tag to the HTML in a served folder, which for a site without a server is the likeliest one.
func surveyAnySite(f *projectscan.Folder) projectscan.Layout {
	layout := projectscan.Layout{Static: f.Static, StaticPath: f.StaticPath, Misuses: importMisuses(f)}
	if layout.Static == "" && f.Dir == "." && !f.Serves {
		if index := f.First("public/index.html", "index.html"); index != "" {
			layout.Static = path.Dir(index)
		}
	}
	if index := path.Join(layout.Static, "index.html"); layout.Static != "" && f.Page == nil && f.HasFile(index) {
		layout.Page = tagPages(layout, index)
	}
	return layout
}

// tagPages makes pages load the script from the served folder.
func tagPages(served projectscan.Layout, pages ...string) (steps []Step) {
	for _, page := range pages {
		steps = append(steps, addScriptTag(page, served.StaticPath+"/"+scriptName))
	}
	return append(steps, CopyScript{File(path.Join(served.Static, scriptName))})
}
