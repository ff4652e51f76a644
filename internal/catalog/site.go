package catalog

import (
	"path"
	"slices"
	"strings"

	"botscent/internal/tech"
	"botscent/projectscan"
)

// Site is all that is known of what a site is built on.
type Site struct {
	// Project is nil outside one.
	Project *projectscan.Result
	// Seen is what the site's answers showed.
	Seen []tech.Name
}

// choose returns the one package that fits. If there is none, or there are several, it returns
// one without a folder, which has the technologies alone.
func (s Site) choose(fits func(projectscan.Package) bool) projectscan.Package {
	vague := projectscan.Package{Frameworks: s.Seen}
	if s.Project == nil {
		return vague
	}
	vague.Frameworks = slices.Concat(s.Project.Frameworks, s.Seen)
	candidates := slices.DeleteFunc(slices.Clone(s.Project.Packages), func(p projectscan.Package) bool { return !fits(p) })
	for _, likelier := range []func(projectscan.Package) bool{
		func(p projectscan.Package) bool { return !p.Uses(tech.NextJS) || p.Next.HasRoutes },
		func(p projectscan.Package) bool { return slices.ContainsFunc(s.Seen, p.Uses) },
		func(p projectscan.Package) bool { return p.Library.Declared },
		func(p projectscan.Package) bool {
			return slices.ContainsFunc(s.Project.Imports, func(use projectscan.Import) bool { return s.Project.PackageOf(use.File).Dir == p.Dir })
		},
	} {
		if slices.ContainsFunc(candidates, likelier) {
			candidates = slices.DeleteFunc(candidates, func(p projectscan.Package) bool { return !likelier(p) })
		}
	}
	if len(candidates) != 1 {
		return vague
	}
	return candidates[0]
}

func usesAny(p projectscan.Package, technologies ...tech.Name) bool {
	return slices.ContainsFunc(technologies, p.Uses)
}

func (s Site) pagePackage() projectscan.Package {
	return s.choose(func(p projectscan.Package) bool {
		return usesAny(p, tech.NextJS, tech.Nuxt, tech.SvelteKit, tech.Astro) || p.HTML != ""
	})
}

// PageHalf installs the page half.
func (s Site) PageHalf() Plan {
	in := s.pagePackage()
	return plan("Add the page half", in, pageSteps(in)...)
}

// ServerHalf installs the server half, and leaves its transport as the library has it.
func (s Site) ServerHalf() Plan {
	in := s.choose(func(p projectscan.Package) bool { return usesAny(p, tech.NextJS, tech.Astro, tech.Express, tech.Hono) })
	return plan("Add the server half", in, s.serverSteps(in)...)
}

// BothHalves is for a project without either.
func (s Site) BothHalves() Plan {
	both, server := s.PageHalf(), s.ServerHalf()
	switch {
	case len(server.Edits()) == 0:
	case len(both.Edits()) == 0:
		both.Title = server.Title
	default:
		both.Title = "Add both halves"
	}
	if !s.pagePackage().Uses(tech.Astro) { // one line installs both
		both.Tasks = append(both.Tasks, server.Tasks...)
	}
	return both
}

// ServeScript copies the script build to where the site serves this path from. It has no tasks if that is not known.
func (s Site) ServeScript(urlPath string) Plan {
	in := s.choose(func(p projectscan.Package) bool { return p.Static != "" && (p.Serves || p.HTML != "") })
	inside, served := strings.CutPrefix(path.Clean(urlPath), in.StaticPath+"/")
	if in.Static == "" || !served || strings.Contains("/"+inside, "/.") || strings.Contains(inside, "node_modules") {
		return Plan{}
	}
	const title = "Copy the script to where the page asks for it"
	file := path.Join(in.Static, inside)
	if slices.Contains(s.Project.ScriptCopies, file) {
		return plan(title, in, Manual("see that the build and the server include "+file+", which the project has"))
	}
	return plan(title, in, CopyScript{File(file)})
}
