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
	layout := projectscan.Layout{Misuses: transportMisuses(f, proxy.VercelEntry)}
	if f.Server != nil {
		return layout
	}
	file := f.First(f.Path("middleware.ts"), f.Path("middleware.js"))
	var step Step = ByHand{Create{File(f.Path("middleware" + f.Extension(""))), []string{"export { default } from '" + proxy.VercelEntry + "';"}}}
	if shape, found := proxy.DefaultShape(f.Graph, file); found {
		step = Wrap{File: File(file), Entry: proxy.VercelEntry, Shape: shape}
	} else if file != "" {
		step = Manual("give " + file + " a default export, and wrap that with withBotscent from " + proxy.VercelEntry)
	}
	layout.Server, layout.Sample = []Step{step}, file
	return layout
}
