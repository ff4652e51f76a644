package catalog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/prefer"
	"botscent/projectscan"
)

// Site is all that is known of what a site is built on.
type Site struct {
	// Project is nil outside one.
	Project *projectscan.Result
	// Seen is what the site's answers showed.
	Seen []string
}

// Stack names the project's frameworks, and then what else the site showed.
func (s Site) Stack() (names []string) {
	if s.Project != nil {
		names = slices.Clone(s.Project.Frameworks)
	}
	for _, name := range s.Seen {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Imports returns the project's without those of its tests, and of what may be a test or a sample if it has others.
func (s Site) Imports() []projectscan.Import {
	if s.Project == nil {
		return nil
	}
	uses := slices.DeleteFunc(slices.Clone(s.Project.Imports), func(use projectscan.Import) bool { return !use.Live && projectscan.IsSurelyTest(use.File) })
	return prefer.Best(uses, func(use projectscan.Import) bool { return use.Live || !s.Project.PackageOf(use.File).IsTest(use.File) })
}

// ServerImport returns the first import of botscent/server, which gives verdicts and writes no entry.
func (s Site) ServerImport() (projectscan.Import, bool) {
	for _, use := range s.Imports() {
		if use.Entry == serverEntry {
			return use, true
		}
	}
	return projectscan.Import{}, false
}

// choose returns the one package that fits. If there is none, or there are several, it returns the zero Package.
func (s Site) choose(fits func(projectscan.Package) bool, likelier ...func(projectscan.Package) bool) projectscan.Package {
	if s.Project == nil {
		return projectscan.Package{}
	}
	candidates := prefer.Best(s.Project.Packages, fits,
		func(p projectscan.Package) bool { return !p.NoRoutes },
		func(p projectscan.Package) bool { return slices.ContainsFunc(s.Seen, p.Uses) },
		func(p projectscan.Package) bool { return p.Library.Declared || p.Library.Required },
		func(p projectscan.Package) bool { return p.Imports != nil },
		func(p projectscan.Package) bool {
			return !slices.Contains([]string{"docs", "storybook", "playground"}, path.Base(p.Dir))
		},
	)
	// A folder with a configuration and no manifest is often only a part of the package around it.
	hasManifest := func(p projectscan.Package) bool { return p.IsNPM }
	if candidates = prefer.Best(candidates, append(likelier, hasManifest)...); len(candidates) != 1 || !fits(candidates[0]) {
		return projectscan.Package{}
	}
	return candidates[0]
}

func edits(steps []Step) bool {
	return slices.ContainsFunc(steps, func(step Step) bool { return step.Files() != nil })
}

// PageHalf installs the page half.
func (s Site) PageHalf() Plan {
	const title, tag = "Add the page half", `add <script defer src="/botscent.js"></script> to the pages, with the file copied from `
	in := s.choose(func(p projectscan.Package) bool { return p.Page != nil }, func(p projectscan.Package) bool { return edits(p.Page) })
	if in.Page != nil {
		return plan(title, in, in.Page...)
	}
	return plan(title, in, cmp.Or(first(s.Stack(), func(f Framework) bool { return f.Page != "" }).Page, Manual(tag+s.ScriptFolder())))
}

// ScriptFolder says where the site's owner finds botscent.js.
func (s Site) ScriptFolder() string {
	if usesPython(s.Stack()) {
		return "package/dist in the archive that `npm pack botscent` gives"
	}
	return "node_modules/botscent/dist"
}

// ServerHalf installs the server half, and leaves its transport as the library has it. Of several
// servers it takes the one that has the pages.
func (s Site) ServerHalf() Plan {
	const title = "Add the server half"
	in := s.choose(func(p projectscan.Package) bool { return p.Server != nil },
		func(p projectscan.Package) bool { return edits(p.Server) }, func(p projectscan.Package) bool { return p.Page != nil })
	if in.Server != nil {
		return plan(title, in, in.Server...)
	}
	general := first(s.Stack(), func(f Framework) bool { return f.Server != "" || f.Hosts != "" })
	if general.Server == "" {
		general = first([]string{general.Hosts}, func(f Framework) bool { return f.Server != "" })
	}
	_, inspects := s.ServerImport()
	switch step := Manual("put botscent/vercel or botscent/workers in front of the site"); {
	case general.Python != nil:
		return plan(title, in, append(s.requirePython(), general.Server)...)
	case general.Server != "":
		return plan(title, in, general.Server)
	case inspects:
		return plan(title, in, step)
	default:
		return plan(title, in, step+", or call `await inspect(request)` from botscent/server where the application needs the verdict")
	}
}

// BothHalves is for a project without either. A half that is refused does not hold the other back.
func (s Site) BothHalves() Plan {
	page, server := s.PageHalf(), s.ServerHalf()
	both := Plan{Title: "Add both halves"}
	switch {
	case page.writes() && server.writes():
	case page.writes():
		both.Title, server = page.Title, server.byHand()
	case server.writes():
		both.Title, page = server.Title, page.byHand()
	}
	for _, task := range slices.Concat(page.of(PageHalf), server.of(ServerHalf)) {
		// One line can install both.
		if !slices.ContainsFunc(both.Tasks, func(other Task) bool { return other.Advice().Text == task.Advice().Text }) {
			both.Tasks = append(both.Tasks, task)
		}
	}
	return both
}

// ServeScript copies the script build to where the site serves this path from. It has no tasks if that is not known.
func (s Site) ServeScript(urlPath string) Plan {
	in := s.choose(func(p projectscan.Package) bool { return p.Static != "" })
	inside, served := strings.CutPrefix(path.Clean(urlPath), in.StaticPath+"/")
	const title = "Copy the script to where the page asks for it"
	if in.Static != "" && !served && usesPython(in.Frameworks) { // which serves no file from anywhere else
		return plan(title, in, Manual(fmt.Sprintf("change the tag's src to %s/%s, and see that %s has that file, from %s", in.StaticPath, scriptName, in.Static, s.ScriptFolder())))
	}
	if in.Static == "" || !served || strings.Contains("/"+inside, "/.") || strings.Contains(inside, "node_modules") {
		return Plan{}
	}
	file := path.Join(in.Static, inside)
	if slices.Contains(s.Project.ScriptCopies, file) {
		return plan(title, in, Manual("see that the build and the server include "+file+", which the project has"))
	}
	return plan(title, in, CopyScript{File(file)})
}
