package catalog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/script"
	"botscent/internal/catalog/hop"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
)

const (
	nextHook = "instrumentation-client"
	// maxLayoutDepth reaches app/[locale]/(site)/layout.tsx.
	maxLayoutDepth = 3

	nextPageAdvice   Manual = "add `import 'botscent/auto'` to instrumentation-client.ts or, before Next.js 15.3, render <Botscent /> from botscent/react in the root layout"
	nextServerAdvice Manual = "wrap the proxy (before Next.js 16, the middleware) with withBotscent from botscent/next or, if there is none, export that entry's proxy under the file's name"
)

// Package proxy reads its configuration and judges its proxy.
var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: proxy.Framework, NPM: []string{"next"}, Files: proxy.ConfigFiles, BuiltOn: []string{react, vite},
		Serves: true, Generated: []string{".next", ".open-next"}, Survey: surveyNext,
		Program: projectscan.Program{
			Names: []string{"next"}, Commands: []string{"dev", "build", "start"},
			Switches: []string{"--turbo", "--turbopack", "--webpack", "--experimental-https", "--inspect", "--debug", "--profile", "--no-lint"},
		},
	},
	Layer:       FullStack,
	Headers:     []hop.Mark{{Header: "X-Powered-By", Contains: "next.js"}, {Header: "X-Nextjs-Cache"}},
	Markup:      []string{"/_next/", "__NEXT_DATA__"},
	DevMarks:    []string{"/_next/static/development/", "/_next/webpack-hmr", "/_next/hmr", "hmr-client", "next-devtools"},
	StreamMarks: []string{"self.__next_f"},
	HostCheck: &HostCheck{
		Refuses: func(socket string) bool {
			return strings.Contains(socket, "/_next/") && strings.Contains(socket, "hmr")
		},
		Server: "next dev",
		Cause:  "next dev does not hydrate a page for a host outside allowedDevOrigins, such as 127.0.0.1 when it was started on localhost.",
		Fix:    "Check the URL that next dev prints, or add this host to allowedDevOrigins in the Next.js config.",
	},
	Page: nextPageAdvice, Server: nextServerAdvice,
	Entries: []Entry{{
		Name: proxy.NextEntry, Exports: []string{"proxy", "withBotscent"}, OnAt: vercel, BeforeCache: true,
		TurnOn: "pass { transport: 'always' } to withBotscent", TurnOnIn: turnOnReadyProxy,
	}},
})

// turnOnReadyProxy is for a file that only passes the library's proxy on, which takes no options.
func turnOnReadyProxy(use projectscan.Import) string {
	if !slices.Equal(use.Names, []string{"proxy"}) {
		return ""
	}
	role := "proxy"
	if proxy.IsFileName(use.File) {
		role = script.Stem(use.File)
	}
	return fmt.Sprintf("replace the export in %s by `import { withBotscent } from '%s'` and `export const %s = withBotscent({ transport: 'always' })`", use.File, use.Entry, role)
}

// nextApp is a package of Next.js.
type nextApp struct {
	*projectscan.Folder
	// layouts are the root layouts.
	layouts []string
	// hasHook says that this version provably loads instrumentation-client.
	hasHook bool
}

func surveyNext(f *projectscan.Folder) projectscan.Layout {
	if f.Started.Unknown {
		return projectscan.Layout{Page: unknownFolder(f, "next", nextPageAdvice), Server: unknownFolder(f, "next", nextServerAdvice)}
	}
	site := f.Proxy
	app := &nextApp{Folder: f, hasHook: site.Version.AtLeast(15, 3)}
	app.findLayouts(path.Join(site.Home, "app"), 0)
	hook := f.Source(path.Join(site.Dir, "src", nextHook), path.Join(site.Dir, nextHook))
	sample := cmp.Or(site.File, append(app.layouts, "")[0], app.route(site.Home, "pages/_app"), f.Source(path.Join(site.Home, "app/page")), site.Config)
	layout := projectscan.Layout{
		Page: app.pageSteps(hook, f.Extension(sample)), Server: nextServerSteps(site, f.Extension(sample)), Hook: hook, Sample: sample, NoRoutes: site.Routes == "",
		WhyNoBrowser: func(use projectscan.Import) string { return whyNextRunsNoBrowser(use, site, hook) },
	}
	if site.BasePathKnown {
		layout.Static, layout.StaticPath = path.Join(site.Dir, "public"), site.BasePath
	}
	if site.Exported {
		layout.Bypass = &projectscan.Bypass{
			Code: Prerendered, Entry: proxy.NextEntry,
			Cause: site.Config + " has output: 'export', and a static export runs no proxy.",
			Fix:   "Nothing, if the page half is enough here. For an entry, take that setting out and run the site with `next start`, or put botscent/vercel or botscent/workers in front.",
		}
	}
	return layout
}

// route returns the file of this stem that has one of the pageExtensions, or "".
func (a *nextApp) route(dir, stem string) string {
	return a.Find([]string{path.Join(dir, stem) + "."}, a.Proxy.Extensions...)
}

// findLayouts takes the outermost that have the body; one above them only passes its children on.
// Where the hook takes the page half, a layout is only a sample of style, and not worth listing every route for.
func (a *nextApp) findLayouts(dir string, depth int) {
	layout := a.route(dir, "layout")
	if text, _ := a.Read(layout); layout != "" && strings.Contains(text, "<body") {
		a.layouts = append(a.layouts, layout)
		return
	}
	entries, _ := a.List(dir)
	for _, entry := range entries {
		if entry.Dir && depth < maxLayoutDepth && (depth == 0 && !a.hasHook || strings.ContainsAny(entry.Name, "([")) {
			a.findLayouts(path.Join(dir, entry.Name), depth+1)
		}
	}
}

// pageSteps uses the component unless the version provably has the hook, since the component works in all.
func (a *nextApp) pageSteps(hook, extension string) (steps []Step) {
	const byHand Manual = "render <Botscent /> from botscent/react, once, in the root layout or pages/_app"
	switch {
	case a.hasHook:
		return importAutoOrCreate(hook, path.Join(a.Proxy.Home, nextHook+extension))
	case !a.Proxy.ExtensionsKnown:
		return unreadable(a.Proxy.Config, "pageExtensions", byHand)
	}
	for _, layout := range a.layouts {
		steps = append(steps, renderInBody(layout))
	}
	pages, _ := a.List(path.Join(a.Proxy.Home, "pages"))
	hasPages := slices.ContainsFunc(pages, func(entry projectscan.Entry) bool { return entry.Name != "api" && entry.Name[0] != '.' })
	fresh := cmp.Or(a.Proxy.Named("pages/_app", extension+"x"), a.Proxy.Named("pages/_app", ".js"))
	switch existing := a.route(a.Proxy.Home, "pages/_app"); {
	case existing != "":
		return append(steps, renderBeside(existing, "Component"))
	case hasPages && fresh != "":
		return append(steps, Create{File(fresh), pagesApp(path.Ext(fresh) == ".tsx")})
	case steps == nil:
		return []Step{byHand}
	default:
		return steps
	}
}

func pagesApp(typed bool) []string {
	imports, annotation := []string{"import { Botscent } from 'botscent/react';"}, ""
	if typed {
		imports, annotation = append(imports, "import type { AppProps } from 'next/app';"), ": AppProps"
	}
	return append(imports, "", "export default function App({ Component, pageProps }"+annotation+") {",
		"  return (", "    <>", "      <Botscent />", "      <Component {...pageProps} />", "    </>", "  );", "}")
}

// nextServerSteps names a new file middleware unless the version provably has proxy, since that name works in all.
func nextServerSteps(site proxy.Site, extension string) []Step {
	stem, line := "middleware", "export { proxy as middleware } from 'botscent/next';"
	if site.Version.AtLeast(proxy.FirstWithProxy, 0) {
		stem, line = "proxy", "export { proxy } from 'botscent/next';"
	}
	switch file := cmp.Or(site.Named(stem, extension), site.Named(stem, ".js"), site.Named(stem, ".ts")); {
	case site.Exported:
		return manually("put botscent/vercel or botscent/workers in front of the site, since a static export runs no proxy")
	case site.Misnamed:
		return manually("make %s export its handler as %s, not as %s, and wrap it with withBotscent from botscent/next", site.File, script.Stem(site.File), site.Export)
	case site.File != "":
		site.Export, site.Spare = cmp.Or(site.Export, script.Stem(site.File)), cmp.Or(site.Spare, "handleRequest")
		return []Step{Wrap{File: File(site.File), Entry: proxy.NextEntry, Shape: site.Shape}}
	case site.Ignored != "":
		return manually("move %s, which Next.js does not load, to %s and wrap it with withBotscent from botscent/next", site.Ignored, site.Place(site.Ignored))
	case !site.ExtensionsKnown:
		return unreadable(site.Config, "pageExtensions", Manual("create "+path.Join(site.Home, stem)+", with one of the pageExtensions and the line `"+line+"`"))
	case file == "":
		return manually("add a JavaScript or TypeScript extension to pageExtensions, and create %s with it and the line `%s`", stem, line)
	default:
		return []Step{Create{File(file), []string{line}}}
	}
}

// LoadProxy is for a file that Next.js ignores.
func LoadProxy(in projectscan.Package, found proxy.Finding) Plan {
	const title = "Put Botscent into a proxy that Next.js loads"
	switch loaded := in.Proxy; {
	case found.Belongs != "":
		steps := []Step{Move{found.File, found.Belongs}}
		if from, to := cmp.Or(found.Export, script.Stem(found.File)), script.Stem(found.Belongs); from != to && from != "default" {
			steps = append(steps, renameExport(found.Belongs, from, to))
		}
		return plan(title, in, steps...).destructive()
	case loaded.Export != "" && found.Alone && !loaded.Wrapped:
		return plan(title, in, Wrap{File(loaded.File), found.Entry, loaded.Shape, found.Options, found.File}, Remove{File(found.File)}).destructive()
	case loaded.File != "":
		return plan(title, in, Manual("move what "+found.File+" does into "+loaded.File+", which Next.js loads, and delete it"))
	default:
		return plan(title, in, Manual("move the file beside the app or pages folder, with one of the pageExtensions; name it proxy from Next.js 16 on, and middleware before"))
	}
}

// serverComponents are the files that Next.js itself renders on the server. Any other may be part of a client component.
var serverComponents = []string{"layout", "page", "template", "loading", "not-found", "default", "route"}

func whyNextRunsNoBrowser(use projectscan.Import, site proxy.Site, hook string) string {
	switch stem := script.Stem(use.File); {
	case use.File == site.Config && site.Version.Before(16, 5):
		return fmt.Sprintf("lists botscent/auto in a setting that Next.js %s ignores, since instrumentationClientInject is new in 16.5", site.Version.Latest())
	case stem == nextHook && site.Version.Before(15, 3):
		return fmt.Sprintf("is ignored by Next.js %s, since that file is new in 15.3", site.Version.Latest())
	case stem == nextHook && use.File != hook:
		return "is not where Next.js looks for it"
	case (stem == "instrumentation" || proxy.IsFileName(use.File)) && path.Dir(use.File) == site.Home,
		isUnder(use.File, site.Home, "pages/api"), isUnder(use.File, site.Home, "pages") && stem == "_document":
		return runsOnServer
	case isUnder(use.File, site.Home, "app") && slices.Contains(serverComponents, stem) && !use.Client:
		return "imports botscent/auto, but is a server component, which no browser runs"
	default:
		return ""
	}
}
