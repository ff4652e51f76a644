package checks

import (
	"fmt"
	"slices"
	"strings"

	"botscent/projectscan"
	"botscent/projectscan/proxy"
	"botscent/report"
)

// maxImportsShown keeps the line short; the report block lists every entry.
const maxImportsShown = 3

var (
	noImport = fault("no-import",
		"Botscent is not installed in this project, or the check ran in another folder than the site's. Comments and type-only imports do not count.",
		"Install the library.")
	importsUnread = doubt("imports-unread",
		"The only import may be in a file that could not be read.",
		"Repair that file, or move the import into a small file of its own.")
	manifestBroken = doubt("manifest-broken",
		"A manifest cannot be read, so the project's frameworks and packages are not all known.",
		"Repair the manifest.")
	scanInterrupted = doubt("scan-interrupted",
		"The run ended before the scan did.",
		"Run the check again, with --project at the site's own folder if the project is very large.")
	pageUnmatched = doubt("proxy-matcher-skips",
		"The proxy runs only on the paths that config.matcher lists, so the server half never sees this page.",
		"Check a page that the matcher covers, or widen it. A handler that withBotscent wraps then runs on the added paths too, so have it test the path itself.")
)

// adapters: the project uses the library, and the install cost it no proxy.
func adapters(f facts) []report.Finding {
	if f.Project == nil {
		return []report.Finding{leftOut("not in a project", "Run the check in the project's folder, or name it with --project.")}
	}
	if f.Project.Interrupted {
		return []report.Finding{scanInterrupted.seen("the project was not read to the end")}
	}
	problems := f.projectProblems()
	if len(problems) == 0 {
		return []report.Finding{pass("%s", strings.Join(slices.Concat(importWords(f.Project), soundProxyWords(f.Project), unreadWords(f.Project)), "; "))}
	}
	slices.SortStableFunc(problems, report.WorstFirst)
	problems[0].Observed = strings.Join(append([]string{problems[0].Observed}, unreadWords(f.Project)...), "; ")
	return problems
}

func (f facts) projectProblems() (problems []report.Finding) {
	project := f.Project
	for _, found := range project.Proxies {
		if check, ok := proxyProblem(found, project.Base.Revision); ok {
			problems = append(problems, at(check, found.File, found.Line))
		}
	}
	if check, ok := f.importProblem(); ok {
		problems = append(problems, check)
	}
	if page := f.Own.Response; f.reached {
		if file, skips := project.SkippingMatcher(page.URL.EscapedPath()); skips {
			problems = append(problems, at(pageUnmatched.seen("config.matcher in %s skips the checked page", file), file, 0))
		}
	}
	for _, broken := range project.BrokenManifests {
		check := manifestBroken.because("%s cannot be read (%s), so the project's frameworks and packages are not all known.", broken.File, broken.Reason).
			fixedBy("Repair %s.", broken.Position()).seen("%s is broken", broken.Position())
		problems = append(problems, at(check, broken.File, broken.Line))
	}
	return problems
}

func (f facts) importProblem() (report.Finding, bool) {
	project := f.Project
	// A proxy can use Botscent from a file that the search for imports leaves out, such as an ignored one.
	mayImport := slices.ContainsFunc(project.Proxies, func(found proxy.Finding) bool {
		return found.State == proxy.Unreadable || found.Entry != "" && found.State != proxy.Deleted && found.State != proxy.Removed
	})
	if len(project.Imports) > 0 || mayImport {
		return report.Finding{}, false
	}
	if unread := slices.Concat(project.Unreadable, project.TooLarge); len(unread) > 0 {
		first := unread[0]
		check := importsUnread.because("The only import may be in %s, which was not read (%s).", first.File, first.Reason).
			seen("no import of botscent in the files that could be read")
		return at(check, first.File, first.Line), true
	}
	return noImport.fixedBy("For the page half, %s. For the server half, %s.", f.pageInstall(), f.serverInstall()).
		seen("the project does not import botscent"), true
}

func at(check report.Finding, file string, line int) report.Finding {
	check.Location = report.Location{File: file, Line: line}
	return check
}

// importWords names each entry once, where it is first imported.
func importWords(project *projectscan.Result) []string {
	var entries, shown []string
	for _, found := range project.Imports {
		if slices.Contains(entries, found.Entry) {
			continue
		}
		if entries = append(entries, found.Entry); len(entries) <= maxImportsShown {
			shown = append(shown, fmt.Sprintf("%s (%s:%d)", found.Entry, found.File, found.Line))
		}
	}
	if more := len(entries) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	if shown == nil {
		return nil
	}
	return []string{"imports " + strings.Join(shown, ", ")}
}

func unreadWords(project *projectscan.Result) (words []string) {
	for _, group := range []struct {
		files []projectscan.FileProblem
		what  string
	}{{project.TooLarge, "too large to parse"}, {project.Unreadable, "could not be read"}} {
		if n := len(group.files); n == 1 {
			words = append(words, fmt.Sprintf("1 file %s (%s)", group.what, group.files[0].Position()))
		} else if n > 1 {
			words = append(words, fmt.Sprintf("%d files %s (first %s)", n, group.what, group.files[0].Position()))
		}
	}
	return words
}
