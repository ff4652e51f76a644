package projectscan

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"

	"botscent/internal/base/script"
	"botscent/internal/tech"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/modules"
	"botscent/projectscan/proxy"
)

// maxLayoutDepth reaches app/[locale]/(site)/layout.tsx.
const maxLayoutDepth = 3

// Places are the files of a package that an install goes into; each is "" or nil if there is none.
type Places struct {
	// Hook is the client hook of Next.js or SvelteKit.
	Hook string
	// HookStem is where SvelteKit would look for one, without an extension; "" if only running its config can tell.
	HookStem string
	// Config is that of Nuxt or Astro. Prerenders says that Astro builds pages ahead unless they say otherwise.
	Config     string
	Prerenders bool
	// Layouts are Next.js's root layouts. PagesApp is pages/_app, and HasPages says that pages/ has pages.
	Layouts  []string
	PagesApp string
	HasPages bool
	// HTML is a static entry, and Entry the module that it loads.
	HTML, Entry string
	Server      Server
	// Static is the folder whose files the site serves at StaticPath.
	Static, StaticPath string
	// Sample is a source file whose style new ones follow.
	Sample string
}

// finder looks around one package.
type finder struct {
	tree  files.Tree
	graph *modules.Graph
	dir   string
}

func (f finder) source(dir, stem string) string {
	entries, _ := f.tree.List(dir)
	return files.Source(dir, entries, stem)
}

func (f finder) has(dir string, entry files.Entry) bool {
	entries, _ := f.tree.List(dir)
	return slices.Contains(entries, entry)
}

// locate fills in the facts that depend on the package's files.
func locate(ctx context.Context, facts *Package, p *pkg, subject proxy.Package) {
	if !facts.Serves && p.dir != "." {
		return
	}
	f := finder{subject.Now, modules.NewGraph(ctx, subject.Now, subject.Workspace), p.dir}
	facts.Static = path.Join(p.dir, "public")
	switch {
	case facts.Uses(tech.NextJS):
		facts.Next = proxy.Survey(ctx, subject)
		facts.Hook = cmp.Or(f.source(path.Join(p.dir, "src"), proxy.NextHook), f.source(p.dir, proxy.NextHook))
		f.nextRoots(facts)
	case facts.Uses(tech.Nuxt):
		facts.Config = f.source(p.dir, "nuxt.config")
	case facts.Uses(tech.Astro):
		facts.Config = f.source(p.dir, "astro.config")
		facts.Prerenders = f.prerenders(facts.Config)
	case facts.Uses(tech.SvelteKit):
		facts.Static = path.Join(p.dir, "static")
		if stem := f.kitHookStem(); stem != "" {
			facts.HookStem, facts.Hook = stem, cmp.Or(f.source(stem, "index"), f.source(path.Dir(stem), path.Base(stem)))
		}
	default:
		f.plainSite(facts, p)
	}
	facts.Sample = cmp.Or(facts.Next.File, append(facts.Layouts, "")[0], facts.PagesApp, facts.Config, facts.Entry, facts.Server.File,
		f.source(path.Join(facts.Next.Home, "app"), "page"), f.source(p.dir, "next.config"), f.source(p.dir, "svelte.config"), f.source(p.dir, "vite.config"))
	facts.TypeScript = f.has(p.dir, files.Entry{Name: "tsconfig.json"}) || strings.Contains(path.Ext(facts.Sample), "ts")
}

// HasNextHook reports whether the package's Next.js provably loads instrumentation-client.
func (p Package) HasNextHook() bool { return p.Version.AtLeast(15, 3) }

func (f finder) nextRoots(facts *Package) {
	named := func(dir string, entries []files.Entry, stem string) string {
		for _, extension := range facts.Next.Extensions {
			if slices.Contains(entries, files.Entry{Name: stem + "." + extension}) {
				return path.Join(dir, stem+"."+extension)
			}
		}
		return ""
	}
	// A root layout is the outermost one that has the body; one above it only passes its children on.
	// Where the hook takes the page half, a layout is only a sample of style, and not worth listing every route for.
	var search func(dir string, depth int)
	search = func(dir string, depth int) {
		entries, _ := f.tree.List(dir)
		layout := named(dir, entries, "layout")
		if text, _ := f.tree.Read(layout); layout != "" && strings.Contains(text, "<body") {
			facts.Layouts = append(facts.Layouts, layout)
			return
		}
		for _, entry := range entries {
			if entry.Dir && depth < maxLayoutDepth && (depth == 0 && !facts.HasNextHook() || strings.ContainsAny(entry.Name, "([")) {
				search(path.Join(dir, entry.Name), depth+1)
			}
		}
	}
	search(path.Join(facts.Next.Home, "app"), 0)
	pages := path.Join(facts.Next.Home, "pages")
	entries, _ := f.tree.List(pages)
	facts.PagesApp, facts.StaticPath = named(pages, entries, "_app"), facts.Next.BasePath
	facts.HasPages = slices.ContainsFunc(entries, func(entry files.Entry) bool { return entry.Name != "api" && entry.Name[0] != '.' })
}

// kitHookStem reads kit.files.hooks.client and kit.files.src.
func (f finder) kitHookStem() string {
	given := map[string]js.IExpr{}
	if module, err := f.graph.Load(f.source(f.dir, "svelte.config")); err == nil {
		module.Inspect(func(node js.INode) {
			name, value := script.Setting(node)
			if object, ok := value.(*js.ObjectExpr); ok && (name == "hooks" || name == "files") {
				given[name], _ = script.Property(object, map[string]string{"hooks": "client", "files": "src"}[name])
			}
		})
	}
	client, hasClient := script.String(given["hooks"])
	source, hasSource := script.String(given["files"])
	switch {
	case hasClient && script.IsSource(client):
		return path.Join(f.dir, strings.TrimSuffix(client, path.Ext(client)))
	case hasClient:
		return path.Join(f.dir, client)
	case given["hooks"] != nil || given["files"] != nil && !hasSource:
		return ""
	default:
		return path.Join(f.dir, cmp.Or(source, "src"), proxy.SvelteKitHook)
	}
}

func (f finder) prerenders(config string) bool {
	module, err := f.graph.Load(config)
	if err != nil {
		return config == ""
	}
	prerenders := true
	module.Inspect(func(node js.INode) {
		if name, value := script.Setting(node); name == "output" {
			text, _ := script.String(value)
			_, isObject := value.(*js.ObjectExpr) // Rollup's
			prerenders = prerenders && (isObject || text == "static" || text == "hybrid")
		}
	})
	return prerenders
}

// plainSite covers Vite, Express, Hono and a folder of HTML.
func (f finder) plainSite(facts *Package, p *pkg) {
	index := files.Entry{Name: "index.html"}
	if facts.Uses(tech.Express) || facts.Uses(tech.Hono) {
		facts.Server = f.server(p.declared.Entries)
	}
	_, isVite := p.npm["vite"]
	if isVite && f.has(p.dir, index) {
		facts.HTML = path.Join(p.dir, index.Name)
		facts.Entry = f.moduleOf(facts.HTML)
		return
	}
	if facts.Server.Static != "" {
		facts.Static, facts.StaticPath = facts.Server.Static, facts.Server.StaticPath
	} else if !f.has(p.dir, files.Entry{Name: "public", Dir: true}) {
		facts.Static = ""
		if f.has(p.dir, index) && !facts.Serves {
			facts.Static = p.dir
		} else if f.has(p.dir, files.Entry{Name: "static", Dir: true}) && facts.Uses(tech.Flask) {
			facts.Static, facts.StaticPath = path.Join(p.dir, "static"), "/static"
		}
	}
	if facts.Static != "" && f.has(facts.Static, index) {
		facts.HTML = path.Join(facts.Static, index.Name)
	}
}

// moduleOf returns the first of the project's own modules that a page loads.
func (f finder) moduleOf(page string) string {
	text, _ := f.tree.Read(page)
	tokens := html.NewTokenizer(strings.NewReader(text))
	for tokens.Next() != html.ErrorToken {
		tag := tokens.Token()
		if tag.Data != "script" || !slices.Contains(tag.Attr, html.Attribute{Key: "type", Val: "module"}) {
			continue
		}
		for _, attribute := range tag.Attr {
			source, _, _ := strings.Cut(attribute.Val, "?")
			if file := path.Join(f.dir, path.Clean("/"+source)); attribute.Key == "src" && script.IsSource(file) && f.has(path.Dir(file), files.Entry{Name: path.Base(file)}) {
				return file
			}
		}
	}
	return ""
}
