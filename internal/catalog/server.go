package catalog

import (
	"cmp"
	"slices"

	"botscent/internal/tech"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
)

const (
	asgiAdvice  Manual = "call app.add_middleware(BotscentMiddleware), with the class from botscent.asgi"
	flaskAdvice Manual = "call Botscent(app), with the class from botscent.flask"
)

// generalServerAdvice puts frameworks before the servers and hosts under them.
var generalServerAdvice = []struct {
	technology tech.Name
	step       Manual
	python     bool
}{
	{tech.NextJS, "wrap the proxy (before Next.js 16, the middleware) with withBotscent from botscent/next or, if there is none, export that entry's proxy under the file's name", false},
	{tech.Astro, astroInGeneral, false},
	{tech.Express, "call app.use(botscent()), from botscent/express, before the routes and static files", false},
	{tech.Hono, "call app.use(botscent()), from botscent/hono, before the routes and static files", false},
	{tech.Django, `add "botscent.django.BotscentMiddleware" to MIDDLEWARE`, true},
	{tech.Flask, flaskAdvice, true},
	{tech.FastAPI, asgiAdvice, true},
	{tech.Starlette, asgiAdvice, true},
	{tech.Uvicorn, asgiAdvice, true},
	{tech.Werkzeug, flaskAdvice, true},
	{tech.Workers, "wrap the Worker's handler with withBotscent from botscent/workers", false},
	{tech.Vercel, "add `export { default } from 'botscent/vercel'` as middleware.ts, or wrap the one that is there with withBotscent", false},
	{tech.Netlify, "wrap an Edge Function with withBotscent from botscent/workers", false},
}

func (s Site) serverSteps(in projectscan.Package) []Step {
	switch {
	case in.Dir == "":
	case in.Next.Exported:
		return []Step{Manual("put botscent/vercel or botscent/workers in front of the site, since a static export runs no proxy")}
	case in.Uses(tech.NextJS):
		return []Step{nextServerStep(in)}
	case in.Uses(tech.Astro):
		return []Step{astroStep(in)}
	case in.Server.App != "":
		return []Step{UseAdapter{File(in.Server.File), in.Server.App, "botscent/" + in.Server.Maker}}
	}
	for _, row := range generalServerAdvice {
		switch {
		case !in.Uses(row.technology):
		case row.python && s.Project != nil && !slices.ContainsFunc(s.Project.Packages, func(p projectscan.Package) bool { return p.Library.Required }):
			return []Step{Manual("add botscent to the Python requirements"), row.step}
		default:
			return []Step{row.step}
		}
	}
	step := Manual("put botscent/vercel or botscent/workers in front of the site")
	if s.Project == nil || !slices.ContainsFunc(s.Project.Imports, func(use projectscan.Import) bool { return use.Entry == "botscent/server" }) {
		step += ", or call inspect(request) from botscent/server where the application needs the verdict"
	}
	return []Step{step}
}

// nextServerStep names a new file middleware unless the version provably has proxy, since that name works in all.
func nextServerStep(in projectscan.Package) Step {
	site, stem, line := in.Next, "middleware", "export { proxy as middleware } from 'botscent/next';"
	if in.Version.AtLeast(proxy.FirstWithProxy, 0) {
		stem, line = "proxy", "export { proxy } from 'botscent/next';"
	}
	switch file := cmp.Or(site.Named(stem, extensionOf(in)), site.Named(stem, ".js"), site.Named(stem, ".ts")); {
	case site.Misnamed:
		return Manual("make " + site.File + " export its handler as " + roleOf(site.File) + ", not as " + site.Export + ", and wrap it with withBotscent from botscent/next")
	case site.File != "":
		site.Export = cmp.Or(site.Export, roleOf(site.File))
		site.Spare = cmp.Or(site.Spare, "handleRequest")
		return Wrap{File: File(site.File), Entry: proxy.NextEntry, Shape: site.Shape}
	case site.Ignored != "":
		return Manual("move " + site.Ignored + ", which Next.js does not load, to " + site.Place(site.Ignored, in.Version.Major) + " and wrap it with withBotscent from botscent/next")
	case file == "":
		return Manual("add a JavaScript or TypeScript extension to pageExtensions, and create " + stem + " with it and the line `" + line + "`")
	default:
		return Create{File(file), []string{line}}
	}
}
