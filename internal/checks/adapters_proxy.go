package checks

import (
	"cmp"
	"errors"
	"strings"

	"botscent/internal/catalog"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
	"botscent/report"
)

var (
	proxyReplaced = fault(report.Adapters, report.ProxyReplaced, guardGone,
		"The install took the place of the proxy's own code. Whatever that did, such as keeping signed-out visitors from private pages, no longer happens.",
		"Restore the old code and wrap it.")
	proxyComposed = doubt(report.Adapters, report.ProxyComposed, guardUnsure,
		"Botscent is combined with the proxy's own code by hand, so the scan cannot prove that the old code still runs on every request.",
		"Test that the proxy still does its old job, or let withBotscent combine the two:")
	proxyWrapsOther = doubt(report.Adapters, report.ProxyWrapsOther, guardUnsure,
		"The handler was edited or exchanged in the same change as the wrap, so the scan cannot prove that it still does its old job.",
		"Compare it with the old code. If the change is meant, commit it apart from the install.")
	proxyOtherEntry = doubt(report.Adapters, report.ProxyOtherEntry, guardUnsure,
		"The proxy's code changed as it began to use Botscent, and not by a wrap, so the scan cannot prove that it still does its old job.",
		"Compare it with the old code. To run the server half here, wrap the old handler with withBotscent from botscent/next or botscent/vercel.")
	proxyRemoved = doubt(report.Adapters, "proxy-botscent-removed", serverIdle,
		"The proxy no longer runs the server half.",
		"If that is not meant, bring the wrap back from the old version.")
	proxyNotExported = doubt(report.Adapters, "proxy-wrap-not-run", serverIdle,
		"The framework runs one export: in Next.js the one named like the file, and only without it the default one. Botscent is not in that export.",
		"Make the wrap the file's only handler export:")
	proxyNotLoaded = doubt(report.Adapters, "proxy-not-loaded", serverIdle,
		"The framework does not load this file, so nothing in it runs.",
		"Move the file beside the app or pages folder. Name it proxy from Next.js 16 on, and middleware before.")
	proxyAmbiguous = doubt(report.Adapters, "proxy-ambiguous", guardUnsure,
		"A package runs one proxy, so one of these files is ignored, or the build refuses both.",
		"Keep one file, and wrap its own handler with withBotscent.")
	proxyDeleted = doubt(report.Adapters, "proxy-deleted", guardUnsure,
		"The package has no proxy any more, so whatever the old one did no longer happens.",
		"If that is not meant, restore it from the old version.")
	proxyUnreadable = doubt(report.Adapters, "proxy-unreadable", projectUnread,
		"The proxy cannot be read, so the scan cannot tell what it runs.",
		"Repair the file, then run the check again.")
	historyUnreadable = doubt(report.Adapters, "history-unreadable", guardUnsure,
		"The old version of the proxy cannot be read, so a replaced proxy would not be seen.",
		"Run the check in a complete clone, with git on PATH. `git fsck` shows what a damaged repository lacks.")
	historyShallow = doubt(report.Adapters, "history-shallow", guardUnsure,
		"The proxy or the client hook has only Botscent's code, and this clone lacks the commit that installed it. A guard that the install removed would not be seen.",
		"Fetch the rest with `git fetch --unshallow`; in GitHub Actions, give actions/checkout `fetch-depth: 0`. If the install replaced nothing, --base HEAD turns this search off.")
	baseUnparsed = doubt(report.Adapters, "base-unparsed", guardUnsure,
		"The old version of the proxy cannot be parsed, so a replaced proxy would not be seen.",
		"Name a revision at which the proxy worked with --base.")
	proxyWrapsNothing = fault(report.Adapters, "proxy-wraps-undefined", buildFails,
		"The wrap names a handler that the file neither declares nor imports, so the proxy fails as it loads.",
		"Give withBotscent the file's own handler, or nothing if it has none.")
	wrapUnimported = fault(report.Adapters, "proxy-wrap-unimported", buildFails,
		"The file calls withBotscent without importing it, so the proxy fails as it loads.",
		"Import it.")
	wrapUncalled = fault(report.Adapters, "proxy-wrap-uncalled", buildFails,
		"withBotscent makes a handler and is none itself, so the proxy gives no request an answer.",
		"Export withBotscent(handler), or withBotscent() if the file has no handler of its own.")
	proxyCommonJS = doubt(report.Adapters, "proxy-commonjs", buildFails,
		"From version 16 on, Next.js refuses a proxy that is written with module.exports.",
		"Write the file with import and export.")
	matcherNarrowed = doubt(report.Adapters, "proxy-matcher-narrowed", guardUnsure,
		"The install changed config.matcher. The proxy's own code, such as a sign-in guard, no longer runs on those paths.",
		"Bring back the old config.matcher, which the git command shows. If the change is meant, commit it apart from the install.")
	matcherWidened = doubt(report.Adapters, "proxy-matcher-widened", effect(report.InProject, "A sign-in guard may now stand before pages and scripts that are meant to be public."),
		"The install changed config.matcher. The proxy's own code now runs on those paths too, so a sign-in guard may stand before public pages and scripts.",
		"Bring back the old config.matcher, which the git command shows, or have the guard test the path itself. If the change is meant, commit it apart from the install.")
)

func (f facts) proxyProblem(found proxy.Finding) (report.Finding, bool) {
	file, base := projectscan.FileProblem{File: found.File, Line: found.Line}.Position(), f.Project.Base.Revision
	in, old := f.Project.PackageOf(found.File), command(catalog.ShowOld(found.Old))
	switch found.State {
	case proxy.Replaced:
		owner := "it"
		if lost := cmp.Or(found.Old.Lost, &found.Old); lost.File != found.File {
			owner = lost.File
		}
		return proxyReplaced.offering("", catalog.RestoreProxy(in, found), "").
			seen("%s was replaced: %s had code of its own %s, and now only Botscent's runs", file, owner, f.before(found.Install)), true
	case proxy.Composed:
		wrap := catalog.Wrap{Entry: found.Entry, Shape: found.Old.Shape}
		wrap.Export = cmp.Or(found.Export, wrap.Export)
		return proxyComposed.showing(report.CodeBlock{File: found.File, Lines: wrap.Lines()}).seen("%s has changed since %s, and is no plain wrap", file, base), true
	case proxy.WrapsOther:
		return proxyWrapsOther.showing(old).seen("%s wraps something other than the handler that ran at %s", file, base), true
	case proxy.OtherEntry:
		return proxyOtherEntry.showing(old).seen("%s has changed since %s, and uses Botscent without wrapping the old handler", file, base), true
	case proxy.Removed:
		return proxyRemoved.showing(old).seen("%s used %s at %s, and no longer does", file, found.Entry, base), true
	case proxy.NotExported:
		return proxyNotExported.offering("", catalog.RunWrap(in, found), "").seen("%s imports %s, but not into an export that runs", file, found.Entry), true
	case proxy.NotLoaded:
		return proxyNotLoaded.because("%s, so nothing in it runs.", found.Reason).offering("", catalog.LoadProxy(in, found), "").
			seen("%s is never run", found.File), true
	case proxy.WrapsNothing:
		undefined := proxyWrapsNothing
		if found.Old.Object != "" {
			undefined = undefined.fixedBy("Bring back the handler, which the git command shows, and give that to withBotscent.").showing(old)
		}
		return undefined.seen("%s wraps %s, which is not defined", file, found.Reason), true
	case proxy.WrapUnimported:
		return wrapUnimported.offering("", catalog.ImportWrap(in, found), "").seen("%s calls withBotscent, which it does not import", file), true
	case proxy.WrapUncalled:
		return wrapUncalled.seen("%s exports withBotscent without calling it", file), true
	case proxy.CommonJS:
		return proxyCommonJS.seen("%s is CommonJS", found.File), true
	case proxy.Ambiguous:
		return proxyAmbiguous.seen("both %s and %s could be the proxy", found.File, found.Reason), true
	case proxy.Deleted:
		return proxyDeleted.showing(old).seen("the proxy that %s was at %s is deleted", found.File, base), true
	default:
		return unreadProxy(found, file, base)
	}
}

func unreadProxy(found proxy.Finding, file, base string) (report.Finding, bool) {
	unread := historyUnreadable
	switch found.State {
	case proxy.Unreadable:
		return proxyUnreadable.fixedBy("Repair %s, or make it smaller or simpler if it is past a limit; then run the check again.", file).
			seen("%s cannot be read (%s)", file, found.Reason), true
	case proxy.BaseUnparsed:
		unread = baseUnparsed
	case proxy.HistoryUnread:
		if found.Reason == projectscan.ErrHistoryForbidden.Error() {
			unread = unread.fixedBy("Run the check as a user who may read the repository.")
		}
	default:
		return report.Finding{}, false
	}
	return unread.seen("%s was not compared with %s (%s)", cmp.Or(found.File, "the proxy"), base, found.Reason), true
}

// untraced doubts each file with only Botscent's code whose install is out of sight.
func (f facts) untraced() (problems []report.Finding) {
	const turnOff = " If the install replaced nothing, --base HEAD turns this search off."
	for _, found := range f.Project.Untraced {
		unseen := historyShallow
		switch {
		case errors.Is(found.Reason, projectscan.ErrPartial):
			unseen = unseen.fixedBy("Fetch the old files with `git fetch --refetch --no-filter`; in GitHub Actions, give actions/checkout no `filter`." + turnOff)
		case !errors.Is(found.Reason, projectscan.ErrShallow):
			unseen = historyUnreadable.fixedBy("%s", historyUnreadable.Fix+turnOff)
		}
		problems = append(problems, at(unseen.seen("%s has only Botscent's code, and whether its install replaced anything is not known: %s", found.File, found.Reason), found.File, 0))
	}
	return problems
}

// maxPathsShown are enough to see what a matcher's change does.
const maxPathsShown = 3

func matcherProblems(found proxy.Finding) (problems []report.Finding) {
	add := func(p Problem, does string, paths []string) {
		if len(paths) > 0 {
			examples := strings.Join(paths[:min(len(paths), maxPathsShown)], ", ")
			problems = append(problems, at(p.showing(command(catalog.ShowOld(found.Old))).seen("config.matcher in %s %s paths such as %s", found.File, does, examples), found.File, 0))
		}
	}
	add(matcherNarrowed, "no longer covers", found.Lost)
	add(matcherWidened, "now also covers", found.Gained)
	return problems
}

func soundProxyWords(project *projectscan.Result) (words []string) {
	base := project.Base.Revision
	states := map[proxy.State]string{
		proxy.New:         "is new since " + base,
		proxy.Unchanged:   "is unchanged since " + base,
		proxy.Wrapped:     "wraps the handler that ran at " + base,
		proxy.StillWraps:  "has been edited since " + base + ", when it had Botscent already",
		proxy.NotCompared: "was not compared with anything: " + whyNoHistory(project.Base.History),
	}
	for _, found := range project.Proxies {
		words = append(words, found.File+" "+cmp.Or(states[found.State], "has been edited since "+base))
	}
	if words == nil && project.Base.History != projectscan.Committed {
		return []string{"nothing was compared: " + whyNoHistory(project.Base.History)}
	}
	return words
}

func whyNoHistory(history projectscan.History) string {
	if history == projectscan.NoCommit {
		return "no commit yet"
	}
	return "no git repository"
}
