package catalog

import (
	"path"
	"strings"

	"botscent/internal/base/script"
	"botscent/internal/fix/javascript"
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
		{Name: serverEntry, Inspects: true},
		{Name: scriptName, Starts: WhenListed},
		{Name: "botscent.min.js", Starts: WhenListed},
	},
})

// surveyAnySite gives the tag to the documents that a server writes, or else to the HTML in its static folder.
func surveyAnySite(f *projectscan.Folder) projectscan.Layout {
	layout := projectscan.Layout{Static: f.Static, StaticPath: f.StaticPath, Misuses: importMisuses(f)}
	switch {
	case layout.Static != "":
	case f.Dir == "." && !f.Serves && f.First("public/index.html", "index.html") != "":
		layout.Static = path.Dir(f.First("public/index.html", "index.html"))
	case f.Server == nil && (f.Serves || f.Dir == ".") && f.HasDir(f.Path("public")): // no code says otherwise
		layout.Static = f.Path("public")
	}
	pages := f.Documents
	if pages == nil && layout.Static != "" {
		pages = staticPages(f, layout.Static)
	}
	switch {
	case f.Page != nil || pages == nil:
	case layout.Static != "":
		layout.Page = tagPages(f, layout, pages...)
	default:
		layout.Page = []Step{Manual(f.Unserved)}
		for _, step := range tagPages(f, projectscan.Layout{Static: f.Path("public")}, pages...) {
			layout.Page = append(layout.Page, ByHand{step})
		}
	}
	return layout
}

// served reads a site's static folder and the path of its URLs. The folder is "" if it is off, or either is not known.
func served(folder projectscan.Setting, root, usual string, base projectscan.Setting) (static, urlPath string) {
	static, folderKnown := folder.Path(root, usual)
	urlPath, baseKnown := base.Text("/")
	if !folderKnown || !baseKnown || folder.MayBe("false") || strings.HasPrefix(static, "..") || strings.Contains(urlPath, "//") {
		return "", ""
	}
	return static, strings.TrimSuffix("/"+strings.Trim(urlPath, "./"), "/")
}

// maxStaticPages is more than a site has that is written by hand.
const maxStaticPages = 20

// staticPages returns a folder's index.html with the documents beside it.
func staticPages(f *projectscan.Folder, folder string) (pages []string) {
	index := path.Join(folder, "index.html")
	if !f.HasFile(index) {
		return nil
	}
	entries, _ := f.List(folder)
	for _, entry := range entries {
		file := path.Join(folder, entry.Name)
		if path.Ext(file) != ".html" || len(pages) > maxStaticPages {
			continue
		}
		if text, _ := f.Read(file); file == index || strings.Contains(strings.ToLower(text), "</head>") {
			pages = append(pages, file)
		}
	}
	if len(pages) > maxStaticPages {
		return []string{index}
	}
	return pages
}

// tagPages makes pages load the script from the served folder.
func tagPages(f *projectscan.Folder, served projectscan.Layout, pages ...string) (steps []Step) {
	source := served.StaticPath + "/" + scriptName
	for _, page := range pages {
		step := addScriptTag(f, page, source)
		if script.IsSource(page) {
			step = editScript(page, func(s *javascript.Source) ([]byte, error) { return s.AddScriptTag(source) }, "%s", step.Advice().Text)
		}
		steps = append(steps, step)
	}
	return append(steps, CopyScript{File(path.Join(served.Static, scriptName))})
}
