package checks

import (
	"cmp"

	"botscent/projectscan"
	"botscent/projectscan/proxy"
	"botscent/report"
)

var (
	proxyReplaced = harm("proxy-replaced",
		"The install took the place of the proxy's own code. Whatever that did, such as keeping signed-out visitors from private pages, no longer happens.",
		"Restore the old code and wrap it.")
	proxyComposed = doubt("proxy-composed",
		"Botscent is combined with the proxy's own code by hand, so the scan cannot prove that the old code still runs on every request.",
		"Test that the proxy still does its old job, or let withBotscent combine the two:")
	proxyWrapsOther = doubt("proxy-wraps-other",
		"The handler was edited or exchanged in the same change as the wrap, so the scan cannot prove that it still does its old job.",
		"Compare it with the old code. If the change is meant, commit it apart from the install.")
	proxyOtherEntry = doubt("proxy-other-entry",
		"The proxy's code changed as it began to use Botscent, and not by a wrap, so the scan cannot prove that it still does its old job.",
		"Compare it with the old code. To run the server half here, wrap the old handler with withBotscent from botscent/next or botscent/vercel.")
	proxyRemoved = doubt("proxy-botscent-removed",
		"The proxy no longer runs the server half.",
		"If that is not meant, bring the wrap back from the old version.")
	proxyNotExported = doubt("proxy-wrap-not-run",
		"The framework runs one export: in Next.js the one named like the file, and only without it the default one. Botscent is not in that export.",
		"Make the wrap the file's only handler export:")
	proxyNotLoaded = doubt("proxy-not-loaded",
		"The framework does not load this file, so nothing in it runs.",
		"Move the file beside the app or pages folder. Name it proxy from Next.js 16 on, and middleware before.")
	proxyAmbiguous = doubt("proxy-ambiguous",
		"A package runs one proxy, so one of these files is ignored, or the build refuses both.",
		"Keep one file, and wrap its own handler with withBotscent.")
	proxyDeleted = doubt("proxy-deleted",
		"The package has no proxy any more, so whatever the old one did no longer happens.",
		"If that is not meant, restore it from the old version.")
	proxyUnreadable = doubt("proxy-unreadable",
		"The proxy cannot be read, so the scan cannot tell what it runs.",
		"Repair the file, then run the check again.")
	historyUnreadable = doubt("history-unreadable",
		"The old version of the proxy cannot be read, so a replaced proxy would not be seen.",
		"Run the check in a complete clone, with git on PATH. `git fsck` shows what a damaged repository lacks.")
	baseUnparsed = doubt("base-unparsed",
		"The old version of the proxy cannot be parsed, so a replaced proxy would not be seen.",
		"Name a revision at which the proxy worked with --base.")
)

func proxyProblem(found proxy.Finding, base string) (report.Finding, bool) {
	file := projectscan.FileProblem{File: found.File, Line: found.Line}.Position()
	var check report.Finding
	switch found.State {
	case proxy.Replaced:
		check = replaced(found, file, base)
	case proxy.Composed:
		check = proxyComposed.seen("%s has changed since %s, and is no plain wrap", file, base)
		check.Fix.Snippet = wrapLines(found)
	case proxy.WrapsOther:
		check = proxyWrapsOther.seen("%s wraps something other than the handler that ran at %s", file, base)
		check.Fix.Snippet = showOld(found.Old)
	case proxy.OtherEntry:
		check = proxyOtherEntry.seen("%s has changed since %s, and uses Botscent without wrapping the old handler", file, base)
		check.Fix.Snippet = showOld(found.Old)
	case proxy.Removed:
		check = proxyRemoved.seen("%s used %s at %s, and no longer does", file, found.Entry, base)
		check.Fix.Snippet = showOld(found.Old)
	case proxy.NotExported:
		check = proxyNotExported.fixedBy("Make the wrap the file's only handler export, where %s is your own handler:", handlerName(found)).
			seen("%s imports %s, but not into an export that runs", file, found.Entry)
		check.Fix.Snippet = wrapLines(found)
	case proxy.NotLoaded:
		check = proxyNotLoaded.because("%s, so nothing in it runs.", found.Reason).seen("%s is never run", found.File)
	case proxy.Ambiguous:
		check = proxyAmbiguous.seen("both %s and %s could be the proxy", found.File, found.Reason)
	case proxy.Deleted:
		check = proxyDeleted.seen("the proxy that %s was at %s is deleted", found.File, base)
		check.Fix.Snippet = showOld(found.Old)
	case proxy.Unreadable:
		check = proxyUnreadable.fixedBy("Repair %s, then run the check again.", file).seen("%s cannot be read (%s)", file, found.Reason)
	case proxy.HistoryUnread:
		check = historyUnreadable.seen("%s was not compared with %s (%s)", cmp.Or(found.File, "the proxy"), base, found.Reason)
	case proxy.BaseUnparsed:
		check = baseUnparsed.seen("%s was not compared with %s (%s)", cmp.Or(found.File, "the proxy"), base, found.Reason)
	case proxy.New, proxy.Unchanged, proxy.Wrapped, proxy.StillWraps, proxy.NotCompared:
		return check, false
	}
	return check, true
}

func soundProxyWords(project *projectscan.Result) (words []string) {
	base := project.Base.Revision
	for _, found := range project.Proxies {
		var state string
		switch found.State {
		case proxy.New:
			state = "is new since " + base
		case proxy.Unchanged:
			state = "is unchanged since " + base
		case proxy.Wrapped:
			state = "wraps the handler that ran at " + base
		case proxy.StillWraps:
			state = "still wraps its handler, which has been edited since " + base
		default:
			state = "was not compared with anything: " + whyNoHistory(project.Base.History)
		}
		words = append(words, found.File+" "+state)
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
