package checks

import (
	"fmt"
	"strings"

	"botscent/browser"
	"botscent/report"
)

var (
	automationUnseen = fault(report.PageVerdict, "verdict-misses-automation", pageHalfWeak,
		"A script on the page hides navigator.webdriver before the page half reads it, or the probe for it fails.",
		"Remove the script that redefines navigator.webdriver, or start the page half before it.")
	verdictUnreadable = fault(report.PageVerdict, "verdict-unreadable", pageHalfIdle,
		"The page breaks a built-in that the library needs, or has changed the instance.",
		"Call verdict() in the browser's console to see the error, and update the library.")

	everyoneIsAgent = fault(report.PageVerdict, "verdict-from-page-content", Effect{report.InPage, peopleMarked.Consequence, true},
		"The page itself holds what an agent's browser leaves in a page, as when markup was pasted from one. The page half then finds it for every visitor.",
		"Remove that markup or script from the page and its templates. Elements with an id that starts with claude- or chatgpt- are the usual ones.")
	probeFailed = fault(report.Probes, "probe-failed", pageHalfWeak,
		"A script on the page removes or wraps a browser API so that the probe throws; that detection is off.",
		"Look for a polyfill, privacy or anti-bot script that patches the API, and update the library.")
	probesCut = doubt(report.Probes, "probes-cut", pageHalfUnseen,
		"The page half reports more probes than the 64 that the check reads, or one with a name of over 80 characters.",
		"Call diagnostics() in the browser's console to see them all, and update this command.")
	probePending = doubt(report.Probes, "probe-pending", pageHalfUnseen,
		"A browser API that the probe waits for had not answered two seconds after load.",
		"Run the check again. If it stays, look for a script that wraps that API.")
)

// pageVerdict: a driven browser is an agent that every page half must see.
func pageVerdict(f facts) report.Finding {
	if check, none := f.noInstance(); none {
		return check
	}
	switch verdict := f.Page.Instance.Verdict; {
	case verdict == nil:
		return withDetail(verdictUnreadable.seen("verdict() threw or gave nonsense"), errorWords(f.Page.Errors))
	case contentReason(verdict.Reasons) != "":
		return everyoneIsAgent.seen("every visitor is an agent, for %s", contentReason(verdict.Reasons))
	case verdict.SeesAutomation():
		return pass("agent, with %s", browser.WebdriverReason)
	case verdict.Agent:
		return withDetail(automationUnseen.seen("agent, but without %s", browser.WebdriverReason), "reasons: "+strings.Join(verdict.Reasons, ", "))
	default:
		return automationUnseen.seen("not an agent, though Chrome is under automation")
	}
}

// contentReason returns a reason that only the page can have caused, since our browser is none of those agents.
func contentReason(reasons []string) string {
	for _, reason := range reasons {
		switch {
		case reason == "claude.marker.active" || reason == "chatgpt.badge.active":
			return reason
		case strings.HasPrefix(reason, "instinct."):
			return "instinct.*" // the rest is the page's own text
		}
	}
	return ""
}

// probes never lists names, since they change between the library's releases.
func probes(f facts) report.Finding {
	if check, none := f.noInstance(); none {
		return check
	}
	diagnostics := f.Page.Instance.Diagnostics
	if failed := diagnostics.ProbesIn(browser.ProbeFailed); len(failed) > 0 {
		return withDetail(probeFailed.seen("failed: %s", strings.Join(failed, ", ")), errorWords(f.Page.Errors))
	}
	if pending := diagnostics.ProbesIn(browser.ProbePending); len(pending) > 0 {
		return probePending.seen("still pending: %s", strings.Join(pending, ", "))
	}
	if odd := diagnostics.ProbesIn(browser.ProbeUnreadable); len(odd) > 0 {
		return probePending.because("The probe reports a state that this version of the check does not know.").
			fixedBy("Update this command and the library.").seen("in an unknown state: %s", strings.Join(odd, ", "))
	}
	if diagnostics.Cut {
		return probesCut.seen("%d were read and none has failed, but the page half has more", len(diagnostics.Probes))
	}
	observed := fmt.Sprintf("%d ok", len(diagnostics.ProbesIn(browser.ProbeOK)))
	if unsupported := diagnostics.ProbesIn(browser.ProbeUnsupported); len(unsupported) > 0 {
		observed += "; unsupported here: " + strings.Join(unsupported, ", ")
	}
	return pass("%s", observed)
}
