package catalog

import (
	"botscent/projectscan"
	"botscent/projectscan/proxy"
)

const vercel = "Vercel"

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: vercel, NPM: []string{"@vercel/functions", "@vercel/edge"}, Files: []string{"vercel.json"}, Generated: []string{".vercel"}, Survey: surveyVercel,
	},
	Layer:   Platform,
	Server:  "create middleware.ts with the line `export { default } from 'botscent/vercel'`, or wrap the default export of the one that is there with withBotscent",
	Entries: []Entry{{Name: proxy.VercelEntry, Exports: []string{"default", "withBotscent"}, TurnOn: passTransport, AlwaysOn: true, BeforeCache: true}},
})

// surveyVercel wraps the middleware that is there. A new one would run for every request, so it stays advice.
func surveyVercel(f *projectscan.Folder) projectscan.Layout {
	file := f.First(f.Path("middleware.ts"), f.Path("middleware.js"))
	// A folder with nothing but the settings, such as public, gets none.
	if f.Server != nil || file == "" && !f.IsNPM && f.Dir != "." {
		return projectscan.Layout{}
	}
	layout := projectscan.Layout{Sample: file}
	switch shape, found := proxy.DefaultShape(f.Graph, file); {
	case found:
		layout.Server = []Step{Wrap{File: File(file), Entry: proxy.VercelEntry, Shape: shape}}
	case file != "":
		layout.Server = manually("give %s a default export, and wrap that with withBotscent from %s", file, proxy.VercelEntry)
	default:
		layout.Server = []Step{ByHand{Create{File(f.Path("middleware" + f.Extension(""))), []string{"export { default } from '" + proxy.VercelEntry + "';"}}}}
	}
	return layout
}
