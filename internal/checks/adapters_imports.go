package checks

import (
	"botscent/internal/catalog"
	"botscent/projectscan"
	"botscent/report"
)

var (
	importUnresolved = fault(report.Adapters, "import-unresolved", buildFails,
		"The library has no such entry, so the build or the start fails on this import.",
		"Import an entry that it has.")
	exportMissing = fault(report.Adapters, "export-missing", buildFails,
		"botscent/next exports only proxy and withBotscent, so the build fails, or the proxy has no handler.",
		"Take one of those.")
	notADependency = fault(report.Adapters, "not-a-dependency", buildFails,
		"No package.json lists botscent, so a clean install does not have it and the build fails.",
		"Add it.")
	hookOverwritten = doubt(report.Adapters, "hook-overwritten", effect(report.InProject, "What the site did in the browser before the install, such as reporting errors, no longer happens."),
		"The install took the place of the client hook's own code. Whatever that did, such as reporting errors, no longer happens.",
		"Restore the old code, and add the import to it.")
	adapterNotRun = doubt(report.Adapters, "adapter-not-run", serverIdle,
		"The adapter is imported, but requests do not pass through it.",
		"Call app.use(botscent()) before the routes and static files.")
)

func (f facts) badImports() (problems []report.Finding) {
	for _, bad := range f.Project.BadImports {
		in := f.Project.PackageOf(bad.File)
		var finding report.Finding
		switch plan := catalog.CorrectImport(in, bad); bad.Flaw {
		case projectscan.NoSuchEntry:
			finding = f.offer(importUnresolved.following("", plan, "").seen("%s imports %s, which does not exist", bad.File, bad.Specifier), plan)
		case projectscan.NoSuchModule:
			finding = importUnresolved.unsure().because("The library documents no such module.").following("", plan, "").seen("%s imports %s", bad.File, bad.Entry)
		case projectscan.NoSuchExport:
			finding = f.offer(exportMissing.following("", plan, "").seen("%s takes %s from %s, which has no such export", bad.File, bad.Name, bad.Entry), plan)
		case projectscan.NoDependency:
			finding = notADependency.fixedBy("To add it, %s.", catalog.Install(in)).seen("%s imports botscent, which is no dependency", bad.File)
		case projectscan.Undeclared:
			finding = notADependency.unsure().because("This package does not list botscent, so it works only while something else installs it.").
				fixedBy("To add it, %s.", catalog.Install(in)).seen("%s imports botscent, which is no dependency of its package", bad.File)
		case projectscan.NoRequirement:
			finding = notADependency.unsure().because("No Python manifest of the project lists botscent, so a clean install may not have it.").
				fixedBy("Add botscent to the requirements.").seen("%s imports botscent, which is no requirement", bad.File)
		}
		problems = append(problems, at(finding, bad.File, bad.Line))
	}
	return problems
}

func (f facts) hookProblems() (problems []report.Finding) {
	for _, hook := range f.Project.Hooks {
		plan := catalog.RestoreHook(f.Project.PackageOf(hook.File), hook)
		finding := hookOverwritten.following("", plan, "").seen("%s had code of its own %s, and now has only Botscent's", hook.File, f.before(hook.Install))
		problems = append(problems, at(f.offer(finding, plan), hook.File, 0))
	}
	return problems
}

// before words the version that a file is compared with.
func (f facts) before(install string) string {
	if install != "" {
		return "until commit " + install
	}
	return "at " + f.Project.Base.Revision
}

// idleAdapter gives a problem the cause and fix of an adapter that the page's requests never pass, if every import of one is so.
func (f facts) idleAdapter(p Problem) (first projectscan.Import, cause Problem, idle bool) {
	for _, use := range f.Project.Imports {
		if use.Entry != "botscent/express" && use.Entry != "botscent/hono" && use.Entry != "botscent/workers" {
			continue
		}
		why, isIdle := f.whyAdapterIsIdle(use, p)
		if !isIdle {
			return first, p, false
		}
		if !idle {
			first, cause, idle = use, why, true
		}
	}
	return first, cause, idle
}

func (f facts) whyAdapterIsIdle(use projectscan.Import, p Problem) (Problem, bool) {
	for _, route := range use.After {
		if route.Answers(f.pagePath()) {
			return p.because("%s uses the adapter after the route or static files on its line %d, which answer first.", use.File, route.Line).
				fixedBy("In %s, move the adapter's use() before line %d, ahead of every route.", use.File, route.Line), true
		}
	}
	switch {
	case use.Uncalled:
		return p.because("%s gives use() the function that makes the adapter, and not the adapter.", use.File).
			fixedBy("In %s, call it: use(botscent()).", use.File), true
	case (use.Unused || use.Bare) && use.Entry == "botscent/workers":
		return p.because("%s imports the adapter, and never uses it.", use.File).fixedBy("In %s, export withBotscent(handler) in the handler's place.", use.File), true
	case use.Unused || use.Bare:
		return p.because("%s imports the adapter, and never uses it.", use.File).
			fixedBy("In %s, call use(botscent()) on the application, before its routes and static files.", use.File), true
	default:
		return p, false
	}
}
