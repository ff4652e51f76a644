package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"botscent/projectscan"
	"botscent/projectscan/proxy"
	"botscent/report"
)

const widenMatcher = "Check a page that the matcher covers, or widen it. A guard that withBotscent wraps then runs on the added paths too, so have it test the path itself."

// maxImportsShown keeps the line short; the report block lists every entry.
const maxImportsShown = 3

var (
	noImport = fault(report.Adapters, "no-import", effect(report.InProject, "A site that is built from this project notices no agent."),
		"Botscent is not installed in this project, or the check ran in another folder than the site's. Comments, tests and type-only imports do not count.",
		"Install the library.")
	importsUnread = doubt(report.Adapters, "imports-unread", projectUnread,
		"The only import may be in a file that could not be read.",
		"Repair that file, or move the import into a small file of its own.")
	manifestBroken = doubt(report.Adapters, "manifest-broken", projectUnread,
		"A manifest cannot be read, so the project's frameworks and packages are not all known.",
		"Repair the manifest.")
	scanInterrupted = doubt(report.Adapters, "scan-interrupted", projectUnread,
		"The run ended before the scan did.",
		"Run the check again, with --project at the site's own folder if the project is very large.")
	pageUnmatched = doubt(report.Adapters, "proxy-matcher-skips", serverIdle,
		"The proxy runs only on the paths that config.matcher lists, so the server half never sees this page.",
		widenMatcher)
)

// adapters: the project uses the library, and the install cost it no guard.
func adapters(f facts) []report.Finding {
	var problems []report.Finding
	var words []string
	for _, guard := range f.guards() {
		if guard.IsProblem() {
			problems = append(problems, guard)
		} else {
			words = append(words, guard.Observed)
		}
	}
	guardsHold, besides := words != nil && problems == nil, words
	switch {
	case f.Project == nil && words == nil && problems == nil:
		return []report.Finding{leftOut("not in a project", "Run the check in the project's folder, or name it with --project.")}
	case f.Project == nil:
	case f.Project.Interrupted:
		problems = append(problems, scanInterrupted.seen("the project was not read to the end"))
	default:
		problems = append(slices.DeleteFunc(f.projectProblems(), func(p report.Finding) bool { return guardsHold && f.doubtsOnlyTheGuard(p) }), problems...)
		words = slices.Concat(importWords(f.site.Imports()), soundProxyWords(f.Project), words, f.idleWords(), unreadWords(f.Project))
		besides = slices.Concat(besides, unreadWords(f.Project))
	}
	if len(problems) == 0 {
		return []report.Finding{pass("%s", strings.Join(words, "; "))}
	}
	slices.SortStableFunc(problems, report.WorstFirst)
	problems[0].Observed = strings.Join(append([]string{problems[0].Observed}, besides...), "; ")
	return problems
}

// doubtsOnlyTheGuard reports whether trying the guards settles a problem.
func (f facts) doubtsOnlyTheGuard(problem report.Finding) bool {
	isProxy := func(untraced projectscan.UntracedFile) bool { return untraced.File == problem.File && !untraced.IsHook }
	return problem.Code.IsOnlyAnEdit() || problem.Code == historyShallow.Code && slices.ContainsFunc(f.Project.Untraced, isProxy)
}

func (f facts) projectProblems() (problems []report.Finding) {
	project := f.Project
	for _, found := range project.Proxies {
		if check, ok := f.proxyProblem(found); ok {
			problems = append(problems, at(check, found.File, found.Line))
		}
		problems = append(problems, matcherProblems(found)...)
	}
	problems = slices.Concat(problems, f.hookProblems(), f.untraced(), f.undeclared(), f.misuses())
	if check, ok := f.importProblem(); ok {
		problems = append(problems, check)
	}
	if use, cause, idle := f.idleAdapter(adapterNotRun); idle && f.decorated == nil && !f.Server.NamedCheck {
		problems = append(problems, at(cause.seen("the adapter in %s does not see the page's requests", use.File), use.File, use.Line))
	}
	if file, skips := f.skippingMatcher(); skips {
		problems = append(problems, at(pageUnmatched.fixedBy("%s", f.matcherAdvice()).seen("config.matcher in %s skips the checked page, %s", file, f.pagePath()), file, 0))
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
	if len(f.site.Imports()) > 0 || mayImport {
		return report.Finding{}, false
	}
	if unread := slices.Concat(project.Unreadable, project.TooLarge); len(unread) > 0 {
		first := unread[0]
		check := importsUnread.because("The only import may be in %s, which was not read (%s).", first.File, first.Reason).
			seen("no import of botscent in the files that could be read")
		return at(check, first.File, first.Line), true
	}
	missing, observed := noImport, "the project does not import botscent"
	if len(project.Imports) > 0 {
		observed = "only tests import botscent, such as " + project.Imports[0].File
	}
	if f.decorated != nil || f.pageRead && f.Page.Instance != nil {
		missing = missing.because("The site has Botscent and this project has not: the check ran in another folder or branch than the site's, or the import is gone.")
	}
	return missing.offering("If this is not the site's folder, name that with --project. To install Botscent here, ", f.site.BothHalves(), "").
		seen("%s", observed), true
}

// pagePath is that of the page that was judged, or "/" if none was reached.
func (f facts) pagePath() string {
	if !f.reached {
		return "/"
	}
	return f.Own.Response.URL.EscapedPath()
}

func (f facts) skippingMatcher() (file string, skips bool) {
	if f.Project == nil || !f.reached {
		return "", false
	}
	return f.Project.SkippingMatcher(f.pagePath())
}

// matcherAdvice minds that the skipped page may be the sign-in, which a guard's matcher must skip.
func (f facts) matcherAdvice() string {
	if page := f.Own.Response; len(page.Redirects) > 0 && path.Clean("/"+page.Redirects[0].URL.Path) != path.Clean("/"+page.URL.Path) {
		return "The URL redirects to this page. If that is a sign-in, send a session's cookie with --header-env to check the page behind it. " + widenMatcher
	}
	return widenMatcher
}

// deployAdvice never sends a project with a fault of its own to be deployed. A page that the matcher skips is none.
func (f facts) deployAdvice() string {
	if slices.ContainsFunc(f.projectProblems(), func(p report.Finding) bool { return p.Code != pageUnmatched.Code }) {
		return "Fix what adapters reports first, then deploy"
	}
	return "Deploy this version of the project"
}

func at(check report.Finding, file string, line int) report.Finding {
	check.Location = report.Location{File: file, Line: line}
	return check
}

// importWords names each entry once, where it is first imported.
func importWords(uses []projectscan.Import) []string {
	var entries, shown []string
	for _, found := range uses {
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

func (f facts) idleWords() []string {
	if use, imported := f.site.PageImport(); imported && use.Idle != "" {
		return []string{use.File + " " + use.Idle}
	}
	return nil
}
