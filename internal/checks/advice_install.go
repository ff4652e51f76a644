package checks

import (
	"slices"

	"botscent/internal/tech"
	"botscent/probe"
	"botscent/projectscan"
)

const (
	turnOnInJS     = "pass { transport: 'always' } to the adapter"
	turnOnInPython = "pass transport=True to the adapter"
	turnOnInDjango = "set BOTSCENT_TRANSPORT = True in the settings"
)

// serverAdapter is an entry of the library that can write the header.
type serverAdapter struct {
	entry  string
	turnOn string
	// Its transport is on by default everywhere, or on one platform only.
	alwaysOn bool
	onAt     tech.Name
}

var serverAdapters = []serverAdapter{
	{entry: "botscent/next", turnOn: "pass { transport: 'always' } to withBotscent", onAt: tech.Vercel},
	{entry: "botscent/vercel", turnOn: turnOnInJS, alwaysOn: true},
	{entry: "botscent/workers", turnOn: turnOnInJS, alwaysOn: true},
	{entry: "botscent/hono", turnOn: "use botscent({ transport: 'always' })", onAt: tech.Workers},
	{entry: "botscent/express", turnOn: "use botscent({ transport: 'always' })"},
	{entry: "botscent/astro", turnOn: "pass { transport: 'always' } to the integration"},
	{entry: "botscent.django", turnOn: turnOnInDjango},
	{entry: "botscent.flask", turnOn: turnOnInPython},
	{entry: "botscent.asgi", turnOn: turnOnInPython},
}

func (f facts) serverAdapter() (serverAdapter, projectscan.Import, bool) {
	for _, adapter := range serverAdapters {
		if use, imported := f.importOf(adapter.entry); imported {
			return adapter, use, true
		}
	}
	return serverAdapter{}, projectscan.Import{}, false
}

// writesByDefault is false on this machine, where a platform's adapter runs in a development server.
func (f facts) writesByDefault(adapter serverAdapter) bool {
	return adapter.alwaysOn || (adapter.onAt != "" && f.uses(adapter.onAt) && !probe.IsLoopback(f.Own.Response.URL.Hostname()))
}

// transportSetting is for a site whose adapter is not known.
func (f facts) transportSetting() string {
	switch {
	case f.uses(tech.Django) || f.uses(tech.WSGIServer):
		return turnOnInDjango
	case slices.ContainsFunc([]tech.Name{tech.Flask, tech.FastAPI, tech.Starlette, tech.Uvicorn, tech.Werkzeug}, f.uses):
		return turnOnInPython
	case f.uses(tech.Gunicorn):
		return turnOnInPython + " (Django: BOTSCENT_TRANSPORT)"
	default:
		return turnOnInJS
	}
}

// pageImport returns the project's import that starts the page half or, failing that, one that is meant to.
func (f facts) pageImport() (found projectscan.PageImport, exists bool) {
	if f.Project == nil {
		return found, false
	}
	all := f.Project.PageImports()
	if len(all) == 0 {
		return found, false
	}
	return all[max(0, slices.IndexFunc(all, func(use projectscan.PageImport) bool { return use.Idle == "" }))], true
}
