package checks

import (
	"cmp"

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
	onAt     probe.Technology
}

var serverAdapters = []serverAdapter{
	{entry: "botscent/next", turnOn: "pass { transport: 'always' } to withBotscent", onAt: probe.Vercel},
	{entry: "botscent/vercel", turnOn: turnOnInJS, alwaysOn: true},
	{entry: "botscent/workers", turnOn: turnOnInJS, alwaysOn: true},
	{entry: "botscent/hono", turnOn: "use botscent({ transport: 'always' })", onAt: "Cloudflare Workers"},
	{entry: "botscent/express", turnOn: "use botscent({ transport: 'always' })"},
	{entry: "botscent/astro", turnOn: "pass { transport: 'always' } to the integration"},
	{entry: "botscent.django", turnOn: turnOnInDjango},
	{entry: "botscent.flask", turnOn: turnOnInPython},
	{entry: "botscent.asgi", turnOn: turnOnInPython},
}

func (f facts) serverAdapter() (serverAdapter, bool) {
	for _, adapter := range serverAdapters {
		if _, imported := f.importOf(adapter.entry); imported {
			return adapter, true
		}
	}
	return serverAdapter{}, false
}

// writesByDefault is false on this machine, where a platform's adapter runs in a development server.
func (f facts) writesByDefault(adapter serverAdapter) bool {
	return adapter.alwaysOn || (adapter.onAt != "" && f.uses(adapter.onAt) && !probe.IsLoopback(f.Own.Response.URL.Hostname()))
}

// installAdvice is how each half is installed with one technology; "" where it has no way of its own.
type installAdvice struct {
	technology           probe.Technology
	server, page, turnOn string
}

// frameworkAdvice puts frameworks before the libraries and hosts under them.
var frameworkAdvice = []installAdvice{
	{probe.NextJS, "add botscent/next to proxy.ts, wrapping any proxy that is there with withBotscent", "import 'botscent/auto' in instrumentation-client.ts", ""},
	{probe.Nuxt, "", "add 'botscent/nuxt' to modules in the Nuxt config", ""},
	{probe.Astro, "add the botscent/astro integration", "add the botscent/astro integration", ""},
	{probe.SvelteKit, "", "import 'botscent/auto' in src/hooks.client.ts", ""},
	{"React", "", "render <Botscent /> from botscent/react", ""},
	{"Vue", "", "call app.use(Botscent) from botscent/vue", ""},
	{probe.Express, "call app.use(botscent()) from botscent/express", "", ""},
	{probe.Hono, "call .use(botscent()) from botscent/hono", "", ""},
	{"Django", `add "botscent.django.BotscentMiddleware" to MIDDLEWARE`, "", turnOnInDjango},
	{"Flask", "add the adapter from botscent.flask", "", turnOnInPython},
	{"FastAPI", "add the middleware from botscent.asgi", "", turnOnInPython},
	{"Uvicorn", "add the middleware from botscent.asgi", "", turnOnInPython},
	{"Werkzeug", "add the adapter from botscent.flask", "", turnOnInPython},
	{"WSGIServer", "", "", turnOnInDjango},
	{"Gunicorn", "", "", turnOnInPython + " (Django: BOTSCENT_TRANSPORT)"},
	{probe.Vercel, "add botscent/vercel to middleware.ts, wrapping any middleware that is there with withBotscent", "", ""},
	{"Cloudflare Workers", "wrap the handler with withBotscent from botscent/workers", "", ""},
	{probe.Netlify, "wrap an Edge Function with withBotscent from botscent/workers", "", ""},
}

// installAdvice takes each part from the first technology in use that has one.
func (f facts) installAdvice() (advice installAdvice) {
	for _, row := range frameworkAdvice {
		if f.uses(row.technology) {
			advice.server = cmp.Or(advice.server, row.server)
			advice.page = cmp.Or(advice.page, row.page)
			advice.turnOn = cmp.Or(advice.turnOn, row.turnOn)
		}
	}
	return advice
}

func (f facts) serverInstall() string {
	return cmp.Or(f.installAdvice().server, "add the library's server adapter for your framework")
}

func (f facts) pageInstall() string {
	return cmp.Or(f.installAdvice().page, `add <script defer src="/botscent.js"></script>, with the file copied from node_modules/botscent/dist`)
}

func (f facts) transportSetting() string { return cmp.Or(f.installAdvice().turnOn, turnOnInJS) }

// pageImport returns the project's import of an entry that starts the page half by itself.
func (f facts) pageImport() (projectscan.Import, bool) {
	return f.importOf("botscent/auto", "botscent/react", "botscent/vue", "botscent/nuxt", "botscent/astro", "botscent.js", "botscent.min.js")
}
