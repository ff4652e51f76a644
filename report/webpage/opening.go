package webpage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"botscent/report"
	"botscent/report/words"
)

// opening is the verdict in plain words. Its tone is that of a pass only when nothing qualifies it.
type opening struct {
	Tone     report.Outcome
	Headline string
	// State is the headline as a row of the grid has it.
	State     string
	Sentences []string
	Figures   []figure
}

// figure is one of the library's two halves or, in a sweep, a count of sites.
type figure struct {
	Name, State string
	Tone        report.Outcome
}

func (o *opening) say(sentence string) {
	if sentence != "" {
		o.Sentences = append(o.Sentences, sentence)
	}
}

// qualify takes the green tick from an opening that has one.
func (o *opening) qualify(tone report.Outcome, clause, sentence string) {
	if o.Tone == report.Pass {
		o.Tone = tone
	}
	o.Headline, o.State = o.Headline+clause, o.State+clause
	o.say(sentence)
}

const purpose = "Botscent tells a site when an AI agent is visiting."

func openingOf(r report.Result) opening {
	o := opening{Tone: toneOf(r.Verdict), State: verdictName(r.Verdict), Sentences: []string{purpose}}
	problems := r.AllProblems()
	switch {
	case r.Scope() == report.Paused:
		o.Headline, o.Sentences = "This site is paused", []string{"It was left out of this run on purpose, so nothing is known of it."}
		return o
	case r.Scope() == report.ChosenChecks:
		o.Headline, o.Sentences = "Only some checks were run", []string{words.Conclusion(r)}
		if r.Failures() > 0 {
			o.Tone = report.Fail
		}
	case len(r.Checks) == 0 && !r.IsCrawl():
		o.Headline, o.State = "This site has not been checked yet", "not checked yet"
		return o
	default:
		o.ofVerdict(r, problems)
		o.Figures = halvesOf(r)
	}
	if path := r.EndedAt(); path != "" {
		o.State += ", judged at " + path
		o.say("This address leads to " + path + ", so that is the page that was judged.")
	}
	o.ofProblems(problems)
	o.ofPagesMissed(r)
	o.ofStanding(r.Standing)
	o.ofKnownFaults(problems)
	switch {
	case slices.ContainsFunc(r.Remedies, report.Repair.AwaitsDeploy):
		o.qualify(report.Unknown, ", and a repair waits to be deployed", "A repair was made in the project. Visitors get it only once it is deployed.")
	case o.Tone != report.Pass || slices.ContainsFunc(problems, report.Problem.NeedsAction):
	case r.Narrowed || slices.ContainsFunc(r.Checks, func(c report.Check) bool { return c.Untested && c.ID != report.Adapters }):
		o.say("No fault was found in what was tested.")
	default:
		o.say("No fault was found, and nothing needs doing.")
	}
	return o
}

func (o *opening) ofVerdict(r report.Result, problems []report.Problem) {
	var extent string
	if alike := r.PagesThatAre(r.Verdict); r.IsCrawl() {
		if extent = " on " + report.Plural(len(r.Pages), "page"); r.Verdict != report.Installed {
			extent = fmt.Sprintf(" on %d of %s", alike, report.Plural(len(r.Pages), "page"))
		}
		if alike == 0 {
			o.Headline, o.State = "The site could not be checked in full", "not confirmed, with "+report.Plural(len(r.Pages), "page")+" checked"
			return
		}
	}
	switch r.Verdict {
	case report.Broken:
		o.Headline, o.State = "Something is broken"+extent, o.State+extent
		if len(problems) > 0 && problems[0].Fails() && problems[0].HarmsPeople {
			o.Headline += ", and it affects visitors"
		}
	case report.Unverified:
		o.Headline, o.State = "Botscent could not be confirmed"+extent, o.State+extent
	default:
		o.State = working(r) + strings.Replace(extent, " on", " for", 1)
		o.Headline = "Botscent is " + o.State
	}
	if at := slices.IndexFunc(problems, report.Problem.NeedsAction); at >= 0 && r.Verdict != report.Installed && problems[at].Where != "" {
		o.State += ": " + problems[at].Where
	}
}

// ofProblems gives the worst one's own consequence, and names each part of a site that lacks a half which the rest has.
func (o *opening) ofProblems(problems []report.Problem) {
	isPartial := func(p report.Problem) bool { return p.Uneven && p.Outcome == report.Unknown }
	if at := slices.IndexFunc(problems, report.Problem.NeedsAction); at >= 0 && !isPartial(problems[at]) {
		if extent := extentOf(problems[at]); extent != "" {
			o.say("The worst problem is with " + extent + ".")
		}
		o.say(problems[at].Consequence)
	}
	for _, problem := range problems {
		if isPartial(problem) {
			clause := map[bool]string{true: ", but only in part on " + problem.Where}[o.Tone == report.Pass]
			o.qualify(report.Unknown, clause, fmt.Sprintf("For %s, Botscent was not confirmed %s, though it was for other pages.", problem.Extent(), halfName(problem.ID)))
		}
	}
}

func working(r report.Result) string {
	return workingWith(func(id report.ID) bool { return r.Half(id) == report.Confirmed || r.PagesWith(id, report.Pass) > 0 })
}

// workingWith names the one half that was confirmed, unless both were.
func workingWith(isConfirmed func(half report.ID) bool) string {
	if halves := slices.DeleteFunc(report.HalfIDs(), func(id report.ID) bool { return !isConfirmed(id) }); len(halves) == 1 {
		return "working " + halfName(halves[0])
	}
	return "working"
}

func (o *opening) ofPagesMissed(r report.Result) {
	if r.CutShort {
		o.qualify(report.Unknown, "", "The check was cut short, so there may be faults on pages that it did not get to. The notes say why.")
		o.State += ", cut short"
	} else if r.Narrowed {
		o.say("Only some pages were chosen for this check.")
	}
}

// ofStanding keeps a run that tested less from looking like a repair.
func (o *opening) ofStanding(failures []report.StandingFailure) {
	if len(failures) > 0 {
		first := failures[0]
		o.qualify(report.Unknown, "", fmt.Sprintf("%s failed on %s, and this run could not tell whether that is fixed.", testOf(first.ID, first.Subject), report.When(first.RanAt)))
	}
}

// ofKnownFaults tells of the accepted failures. They leave the verdict alone, but the reader did not accept them.
func (o *opening) ofKnownFaults(problems []report.Problem) {
	known := slices.DeleteFunc(slices.Clone(problems), func(p report.Problem) bool { return !p.Accepted || p.Outcome != report.Fail })
	if len(known) == 0 {
		return
	}
	clause, sentence := ", with "+report.Plural(len(known), "known fault"), "1 fault was accepted as known, and is not fixed."
	if len(known) > 1 {
		sentence = fmt.Sprintf("%d faults were accepted as known, and are not fixed.", len(known))
	}
	if o.Tone == report.Fail {
		clause = ""
	}
	o.qualify(report.Skipped, clause, sentence)
	if at := slices.IndexFunc(known, func(p report.Problem) bool { return p.HarmsPeople }); at >= 0 {
		o.say("This affects visitors. " + known[at].Consequence)
	}
}

func halvesOf(r report.Result) (halves []figure) {
	for _, id := range report.HalfIDs() {
		half, check := figure{words.Capital(halfName(id)), string(r.Half(id)), report.Skipped}, r.Check(id)
		switch {
		case r.Half(id) == report.Confirmed:
			half.Tone = report.Pass
		case check.Fails():
			half.Tone = report.Fail
		case r.Half(id) == report.NotConfirmed && !check.AsksNothing:
			half.Tone = report.Unknown
		}
		if confirmed := r.PagesWith(id, report.Pass); confirmed > 0 && confirmed < len(r.Pages) {
			half.State = fmt.Sprintf("confirmed on %d of %d", confirmed, len(r.Pages))
		}
		halves = append(halves, half)
	}
	return halves
}

func openingOfSweep(sweep report.Sweep, shared []report.Problem) opening {
	verdict, sites := sweep.Verdict(), report.Plural(sweep.Graded(), "site")
	o := opening{Tone: toneOf(verdict), Sentences: []string{purpose}, Headline: map[report.Verdict]string{
		report.Broken:     fmt.Sprintf("Something is broken on %d of %s", sweep.Count(verdict), sites),
		report.Unverified: fmt.Sprintf("Botscent could not be confirmed on %d of %s", sweep.Count(verdict), sites),
		report.Installed:  "Botscent is working on " + sites,
	}[verdict]}
	if sweep.Graded() == 0 {
		o.Tone, o.Headline = report.Skipped, "No site was checked"
		o.say("Every site of the list is paused, so nothing is known of any.")
	}
	o.ofProblems(shared)
	var problems []report.Problem
	var oneHalf, inPart []string
	for _, site := range sweep.Sites {
		problems = append(problems, site.AllProblems()...)
		switch {
		case site.Verdict != report.Installed:
		case openingOf(site.Result).Tone == report.Unknown:
			inPart = append(inPart, site.Name)
		case working(site.Result) != verdictName(report.Installed):
			oneHalf = append(oneHalf, site.Name)
		}
	}
	if inPart != nil {
		o.qualify(report.Unknown, "", "Not everything was confirmed on "+words.Some(inPart, maxNamed)+".")
	}
	if oneHalf != nil {
		o.say("Botscent has a half on the server and a half in the browser. On " + report.Plural(len(oneHalf), "working site") + ", only one of them was confirmed.")
	}
	o.ofKnownFaults(problems)
	for _, verdict := range []report.Verdict{report.Broken, report.Unverified, report.Installed, report.NotGraded} {
		if count := sweep.Count(verdict); count > 0 {
			o.Figures = append(o.Figures, figure{words.Capital(verdictName(verdict)), strconv.Itoa(count), toneOf(verdict)})
		}
	}
	return o
}
