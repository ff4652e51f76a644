package checks

import (
	"cmp"
	"slices"

	"botscent/internal/catalog"
	"botscent/projectscan"
	"botscent/report"
)

var (
	_ = fault(report.Adapters, catalog.ImportUnresolved, buildFails,
		"The library has no such entry, so the build or the start fails on this import.",
		"Import an entry that it has.")
	_ = fault(report.Adapters, catalog.ExportMissing, buildFails,
		"The entry has no export of that name, so the build or the start fails.",
		"Take an export that it has.")
	_ = fault(report.Adapters, catalog.TransportValue, effect(report.InProject, "The transport is on where it was meant to be off. If a shared cache stores the HTML, people can be reported as AI agents."),
		"The transport has a value that reads as off, and that this adapter takes for on.",
		"Write the adapter's own value for off: 'never' in JavaScript, and False in Python.")
	_ = fault(report.Adapters, catalog.WrapMisplaced, effect(report.InProject, "The site does not start, or answers with an error."),
		"withBotscent takes a function, calls it without `this`, and returns a function. The platform needs an object with that function as its fetch.",
		"Keep the object as the default export, and give it `fetch: withBotscent(handler)`.")
	notADependency = fault(report.Adapters, catalog.NotADependency, buildFails,
		"No package.json lists botscent, so a clean install does not have it and the build fails.",
		"Add it.")
	_ = fault(report.Adapters, catalog.InspectNotAwaited, neverAnAgent,
		"In JavaScript inspect returns a promise, which has none of a verdict's fields.",
		"Write `await inspect(request)`.")
	_ = fault(report.Adapters, catalog.InspectNoRequest, neverAnAgent,
		"inspect reads a whole request. Given only the headers, it says human.",
		"Give it the request: `await inspect(request)`.")
	neverAnAgent    = effect(report.InProject, "The application never learns that a visitor is an agent. People are not affected.")
	hookOverwritten = doubt(report.Adapters, "hook-overwritten", effect(report.InProject, "What the site did in the browser before the install, such as reporting errors, no longer happens."),
		"The install took the place of the client hook's own code. Whatever that did, such as reporting errors, no longer happens.",
		"Restore the old code, and add the import to it.")
	adapterNotRun = doubt(report.Adapters, "adapter-not-run", serverIdle,
		"The adapter is imported, but requests do not pass through it.",
		"Call app.use(botscent()) before the routes and static files.")
)

// misuses words what the frameworks' surveys found.
func (f facts) misuses() (problems []report.Finding) {
	for _, in := range f.Project.Packages {
		for _, found := range in.Misuses {
			problem := declarationOf(found.Code)
			if problem.Cause = cmp.Or(found.Cause, problem.Cause); found.Steps != nil {
				problem = problem.offering("", catalog.Correct(in, found), "")
			}
			if found.Unsure {
				problem = problem.unsure()
			}
			problems = append(problems, at(problem.seen("%s", found.Observed), found.File, found.Line))
		}
	}
	return problems
}

func declarationOf(code report.Code) Problem {
	return declared[slices.IndexFunc(declared, func(p Problem) bool { return p.Code == code })]
}

func (f facts) undeclared() (problems []report.Finding) {
	for _, use := range f.Project.Undeclared {
		missing := notADependency.offering("To add it, ", catalog.AddDependency(f.Project.PackageOf(use.File), use.Import), "")
		finding := missing.seen("%s imports botscent, which is no dependency", use.File)
		switch {
		case use.IsPython():
			finding = missing.unsure().because("No Python manifest of the project lists botscent, so a clean install may not have it.").
				seen("%s imports botscent, which is no requirement", use.File)
		case use.Incidental:
			finding = missing.unsure().because("This package does not list botscent, so it works only while something else installs it.").
				seen("%s imports botscent, which is no dependency of its package", use.File)
		}
		problems = append(problems, at(finding, use.File, use.Line))
	}
	return problems
}

func (f facts) hookProblems() (problems []report.Finding) {
	for _, hook := range f.Project.Hooks {
		plan := catalog.RestoreHook(f.Project.PackageOf(hook.File), hook)
		finding := hookOverwritten.offering("", plan, "").seen("%s had code of its own %s, and now has only Botscent's", hook.File, f.before(hook.Install))
		problems = append(problems, at(finding, hook.File, 0))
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
	for _, use := range f.site.Imports() {
		if catalog.EntryOf(use).Use == "" {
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
	case use.Unused || use.Bare:
		return p.because("%s imports the adapter, and never uses it.", use.File).fixedBy("In %s, %s.", use.File, catalog.EntryOf(use).Use), true
	default:
		return p, false
	}
}
