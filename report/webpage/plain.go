package webpage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"botscent/report"
	"botscent/report/words"
)

// plainWords say what a problem means and what to do, without a term of the trade.
type plainWords struct{ name, fails, unsure, action string }

const (
	askDeveloper = "Ask the site's developer to "
	askHost      = "Ask whoever runs the site's hosting to "
)

var plainChecks = map[report.ID]plainWords{
	report.Reachable:   {"The page opens", "The page does not open", "The check could not get to the page", askHost + "make the page reachable for the check."},
	report.ServerHalf:  {"The server spots agents", "The server's note on agents does not arrive", "The server was not seen to spot agents", askDeveloper + "look at Botscent's server half."},
	report.Entry:       {"Its note is valid", "The server's note on agents cannot be used", "The server's note could not be judged", askDeveloper + "correct the note that the server sends."},
	report.NoStore:     {"The note is not kept", "A cache may keep a page that was meant for an agent", "It is not known whether a cache may keep the note", askHost + "stop overriding the page's cache setting."},
	report.Person:      {"People count as people", "People are being counted as AI agents", "What people get was not seen", askHost + "stop giving people the page that was made for an agent."},
	report.Cache:       {"The cache is safe", "A cache gives people a page that was made for an agent", "The cache could not be tested", askHost + "correct the cache, and then to empty it."},
	report.PageScript:  {"The page's script runs", "Botscent does not run in the browser", "Botscent was not seen to run in the browser", askDeveloper + "get Botscent's script running on the page."},
	report.PageVerdict: {"The page spots agents", "The page does not notice an automated browser", "The page's verdict was not seen", askDeveloper + "remove what hides automation from the page."},
	report.Transport:   {"The note reaches the page", "The server's note does not reach the page", "The server's note was not seen to reach the page", askHost + "pass the server's note on unchanged."},
	report.Probes:      {"All its tests work", "One of the page's tests for agents is broken", "One of the page's tests for agents did not finish", askDeveloper + "find the script that disturbs the test."},
	report.CSP:         {"The policy allows it", "The site's security policy blocks Botscent", "The site's security policy may block Botscent", askDeveloper + "allow Botscent's script in the security policy."},
	report.Script:      {"The script is the site's own", "Botscent's script does not come from the site itself", "Botscent's script was not seen to come from the site itself", askDeveloper + "serve the script from the site."},
	report.Stack:       {"The platform is known", "The site's platform is not known", "The site's platform is not known", "Run the check in the site's project."},
	report.Adapters:    {"The code is set up right", "The site's code has a fault in how it uses Botscent", "The site's code needs a second look", askDeveloper + "review how Botscent was added."},
}

var plainCodes = map[report.Code]plainWords{
	report.ProxyReplaced: {fails: "Adding Botscent removed code of the site's own, which may have guarded private pages", action: askDeveloper + "bring that code back today."},
	report.GuardOpen:     {fails: "A private page is open to visitors who are not signed in", action: askDeveloper + "bring its sign-in guard back today."},
}

// problem is a finding, for its card.
type problem struct {
	report.Finding
	ID                            report.ID
	Anchor, Link, Meaning, Action string
	// Where, Uneven and Pages are a crawl's.
	Where, Uneven string
	Pages         []string
	MorePages     int
}

func problemOf(anchor string, id report.ID, finding report.Finding) problem {
	words, special := plainCodes[finding.Code]
	if !special {
		words = plainChecks[id]
	}
	shown := problem{Finding: finding, ID: id, Anchor: anchor, Link: "#" + anchor, Meaning: words.fails, Action: words.action}
	if finding.Outcome == report.Unknown || finding.Required || finding.Code == report.RequiredNotTested {
		shown.Meaning, shown.Action = words.unsure, "Show this report to the site's developer, who can tell whether it needs a change."
	}
	return shown
}

func problemsOf(anchor string, checks []report.Check) (problems []problem) {
	for _, check := range checks {
		for _, finding := range check.Findings {
			if shown := problemOf(fmt.Sprint(anchor, "-", len(problems)+1), check.ID, finding); shown.deservesCard() {
				problems = append(problems, shown)
			}
		}
	}
	slices.SortStableFunc(problems, func(a, b problem) int { return report.WorstFirst(a.Finding, b.Finding) })
	return problems
}

// matters leaves out a doubt whose own advice is to do nothing.
func (p problem) matters() bool {
	return p.Outcome == report.Fail || !p.AsksNothing
}

func (p problem) needsAction() bool { return !p.Accepted && p.matters() }

// deservesCard keeps a harmless doubt from looking like a fault. The list of all checks has it.
func (p problem) deservesCard() bool { return p.Accepted || p.needsAction() }

const purpose = "Botscent tells the site when an AI agent is visiting. "

func verdictWords(result report.Result) (headline, summary string) {
	known := knownFaultsOf(result)
	headline, summary = wholeVerdictWords(result, known)
	if summary += known.sentence(); result.CutShort {
		summary += " The check was cut short, so not every page was checked; the notes say why."
	}
	return headline + known.clause(result.Verdict), summary
}

func wholeVerdictWords(result report.Result, known knownFaults) (headline, summary string) {
	switch problems := result.ProblemChecks(); result.Verdict {
	case report.Installed:
		const working = "Botscent is working"
		switch {
		case len(known) > 0:
			return working, purpose + "It was seen at work, but not all is well."
		case result.CutShort:
			return working, purpose + "No fault was found so far."
		case slices.ContainsFunc(problemsOf("", result.Checks), problem.matters):
			return working, purpose + "No fault was found, though a few things could not be confirmed."
		default:
			return working, purpose + "No fault was found, and nothing needs doing."
		}
	case report.Broken:
		if len(problems) > 0 && problems[0].HarmsPeople {
			return "Something is broken, and it affects visitors", purpose + "The way that it is set up here does harm until it is fixed."
		}
		return "Botscent is not working as it should", purpose + "Until this is fixed, the site may miss some agents."
	case report.Unverified:
		if result.CutShort && result.Half(report.ServerHalf) == report.Confirmed || result.CutShort && result.Half(report.PageScript) == report.Confirmed {
			return "Botscent could not be confirmed", purpose + "It was seen at work on some pages."
		}
		if len(known) > 0 {
			return "Botscent could not be confirmed", purpose + "The check did not see it at work."
		}
		return "Botscent could not be confirmed", purpose + "No fault was found, but the check did not see it at work either."
	case report.NotGraded:
		return "This site is paused", "It was left out of this run on purpose."
	default:
		return "Only some checks were run", words.Conclusion(result)
	}
}

func crawlWords(crawl report.Crawl) (headline, summary string) {
	counts, pages := crawl.Summary, report.Plural(crawl.Summary.Total, "page")
	result := crawl.Result
	_, summary = verdictWords(result)
	switch crawl.Verdict {
	case report.Broken:
		headline = fmt.Sprintf("Something is broken on %d of %s", counts.Broken, pages)
	case report.Unverified:
		headline = fmt.Sprintf("Botscent could not be confirmed on %d of %s", counts.Unverified, pages)
		if counts.Unverified == 0 {
			headline = "Only part of the site was checked: " + pages
		}
	default:
		headline = "Botscent is working on " + pages
	}
	return headline + knownFaultsOf(result).clause(crawl.Verdict), summary
}

func sweepWords(sweep report.Sweep) (headline, summary string) {
	counts, sites := sweep.Summary, report.Plural(sweep.Graded(), "site")
	switch sweep.Verdict() {
	case report.Broken:
		headline = fmt.Sprintf("Something is broken on %d of %s", counts.Broken, sites)
	case report.Unverified:
		headline = fmt.Sprintf("Botscent could not be confirmed on %d of %s", counts.Unverified, sites)
	default:
		headline = "Botscent is working on " + sites
	}
	known := knownFaultsOfSweep(sweep)
	return headline + known.clause(sweep.Verdict()), "Botscent tells a site when an AI agent is visiting." + known.sentence()
}

func sweepCounts(sweep report.Sweep) (counts []half) {
	for _, verdict := range []report.Verdict{report.Broken, report.Unverified, report.Installed, report.NotGraded} {
		if count, name := sweep.Count(verdict), verdictNames[verdict]; count > 0 {
			counts = append(counts, half{strings.ToUpper(name[:1]) + name[1:], strconv.Itoa(count), toneOf(verdict)})
		}
	}
	return counts
}

// half is one of the library's two parts or, in a sweep, a count of sites.
type half struct {
	Name, State string
	Tone        report.Outcome
}

var halfNames = []struct {
	id   report.ID
	name string
}{{report.ServerHalf, "On the server"}, {report.PageScript, "In the browser"}}

func halvesOf(result report.Result) (halves []half) {
	for _, part := range halfNames {
		state, tone := result.Half(part.id), report.Unknown
		switch {
		case state == report.Confirmed:
			tone = report.Pass
		case state == report.NotTested:
			tone = report.Skipped
		case result.Check(part.id).Outcome == report.Fail:
			tone = report.Fail
		}
		halves = append(halves, half{part.name, string(state), tone})
	}
	return halves
}

func crawlHalves(crawl report.Crawl) []half {
	halves := halvesOf(crawl.Result)
	for i, part := range halfNames {
		if confirmed := crawl.PagesWith(part.id, report.Pass); confirmed > 0 && confirmed < len(crawl.Pages) {
			halves[i].State = fmt.Sprintf("confirmed on %d of %d", confirmed, len(crawl.Pages))
		}
	}
	return halves
}
