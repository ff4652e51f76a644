package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"botscent/internal/base/script"
	"botscent/projectscan"
)

const (
	vite              = "Vite"
	viteAdvice Manual = "add `import 'botscent/auto'` to the module that index.html loads, and to that of each other page"
)

var _ = register(Framework{
	Framework: projectscan.Framework{Name: vite, NPM: []string{"vite", "rolldown-vite"}, Serves: true, Generated: []string{".vite"}, Program: viteProgram, Survey: surveyVite},
	Layer:     Bundler,
	DevMarks:  []string{"/@vite/client", "/.vite/deps/", "/@fs/"},
	Page:      viteAdvice,
})

var viteProgram = projectscan.Program{
	Names: []string{"vite"}, Commands: []string{"dev", "serve", "build"}, Switches: []string{"--force", "--cors", "--strictPort", "--emptyOutDir", "--watch", "-w"},
}

// viteCommand also returns the configuration that the command loads, or "".
func viteCommand(f *projectscan.Folder) (projectscan.Command, string) {
	command := f.Command(viteProgram)
	if named := command.Flag("--config", "-c"); named != "" {
		config := f.First(path.Join(command.Cwd, named))
		command.Unknown = command.Unknown || config == ""
		return command, config
	}
	return command, f.Find([]string{path.Join(command.Dir, "vite.config")}, ".js", ".mjs", ".ts", ".cjs", ".mts", ".cts")
}

// surveyVite starts the page half in each page's first module, and gives the tag to a page without one.
func surveyVite(f *projectscan.Folder) projectscan.Layout {
	command, config := viteCommand(f)
	settings := f.Graph.Config(config)
	root, rootKnown := command.Dir, !command.Unknown
	if root == command.Cwd && rootKnown {
		root, rootKnown = settings.Get("root").Path(command.Cwd, ".")
	}
	pages, pagesKnown := vitePages(f, settings, root, command.Cwd)
	if !rootKnown {
		pages = nil
	}
	switch hasServer := first(f.Frameworks, func(other Framework) bool { return other.Layer == Server }).Name != ""; {
	case pages == nil && hasServer && !f.HasFile(f.Path("index.html")): // it builds files for that server's pages
		return projectscan.Layout{}
	case !rootKnown:
		return projectscan.Layout{Page: unreadable(cmp.Or(config, f.Path("package.json")), "Vite's root", viteAdvice)}
	case !pagesKnown:
		return projectscan.Layout{Page: unreadable(config, "The input of Vite's build", viteAdvice)}
	case pages == nil:
		return projectscan.Layout{}
	}
	var layout projectscan.Layout
	layout.Static, layout.StaticPath = served(settings.Get("publicDir"), root, "public", settings.Get("base"))
	var modules, plain, unstarted []string
	for _, page := range pages {
		module := firstModule(f, root, page)
		if !slices.ContainsFunc(f.Imports, func(use projectscan.Import) bool { return use.File == module || use.File == page }) {
			unstarted = append(unstarted, pageKey(layout.StaticPath+"/"+strings.TrimPrefix(page, root+"/")))
		}
		if module == "" {
			plain = append(plain, page)
		} else if !slices.Contains(modules, module) {
			modules, layout.Page = append(modules, module), append(layout.Page, importAuto(module))
		}
	}
	switch {
	case plain != nil && layout.Static != "":
		layout.Page = append(layout.Page, tagPages(f, layout, plain...)...)
	case plain != nil:
		layout.Page = append(layout.Page, Manual(`add <script type="module">import 'botscent/auto'</script> to `+strings.Join(plain, " and ")))
	}
	layout.LacksPageHalf = func(urlPath string) bool {
		return len(unstarted) < len(pages) && slices.Contains(unstarted, pageKey(urlPath))
	}
	layout.Sample = append(modules, config)[0]
	return layout
}

// vitePages returns the root's index.html, which the development server serves whatever is built, and the build's other pages.
func vitePages(f *projectscan.Folder, settings projectscan.Setting, root, cwd string) (pages []string, known bool) {
	if index := path.Join(root, "index.html"); f.HasFile(index) {
		pages = append(pages, index)
	}
	known = true
	for _, build := range []projectscan.Setting{settings.Get("build"), settings.Get("environments", "client", "build")} {
		input := build.Get("rolldownOptions", "input").Or(build.Get("rollupOptions", "input"))
		items, whole := input.Items()
		known = known && whole
		for _, item := range items {
			inRoot, ok := item.Path(root, "")
			inCwd, _ := item.Path(cwd, "")
			if page := f.First(inCwd, inRoot); path.Ext(page) == ".html" && !slices.Contains(pages, page) {
				pages = append(pages, page)
			}
			known = known && ok
		}
	}
	return pages, known
}

// firstModule returns the first of the project's own modules that a page loads, or "".
func firstModule(f *projectscan.Folder, root, page string) string {
	text, _ := f.Read(page)
	tokens := html.NewTokenizer(strings.NewReader(text))
	for tokens.Next() != html.ErrorToken {
		tag := tokens.Token()
		if tag.Data != "script" || !slices.Contains(tag.Attr, html.Attribute{Key: "type", Val: "module"}) {
			continue
		}
		for _, attribute := range tag.Attr {
			source, _, _ := strings.Cut(attribute.Val, "?")
			file := path.Join(path.Dir(page), source)
			if strings.HasPrefix(source, "/") {
				file = path.Join(root, source)
			}
			if attribute.Key == "src" && script.IsSource(file) && f.HasFile(file) {
				return file
			}
		}
	}
	return ""
}
