package webpage

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"botscent/report"
)

// way is the picture of an answer's way from the origin to each visitor. It is drawn from the visits, and marked with the places of the problems.
type way struct {
	Origin, Between stop
	// Hops are in no order: an answer does not show one.
	Hops []hop
	Ends []stop
}

// stop is a box of the picture. Sentence is its text equivalent.
type stop struct {
	Name, Says, Sentence string
	Tone                 report.Outcome
	// Carries says that the line into the box has the entry. X is its middle.
	Carries bool
	X       int
}

type hop struct {
	Name string
	X    int
}

// The picture is 360 wide, and has three columns.
const (
	middle      = 180
	columnWidth = 118
	maxHops     = 3
	maxHopName  = 15
)

// visitors has the most telling visit of each: one with an entry, or else one that got the page.
type visitors struct{ origin, agent, person, browser *report.Visit }

func visitorsOf(visits []report.Visit) (v visitors) {
	for i, visit := range visits {
		slot := map[report.Visitor]**report.Visit{report.AsCheck: &v.agent, report.AsPerson: &v.person, report.AsBrowser: &v.browser}[visit.As]
		if visit.Origin {
			slot = &v.origin
		}
		isOtherPage := !visit.Origin && visit.Path != visits[0].Path // a guarded one
		if slot != nil && !isOtherPage && !hasEntry(*slot) && (!gotPage(*slot) || hasEntry(&visit)) {
			*slot = &visits[i]
		}
	}
	return v
}

func hasEntry(visit *report.Visit) bool { return visit != nil && len(visit.Entries) > 0 }

func gotPage(visit *report.Visit) bool {
	return visit != nil && visit.Status > 0 && visit.Status < 400 && visit.Wall == ""
}

func wayOf(result report.Result) *way {
	visits := result.Visits
	if len(visits) == 0 {
		return nil
	}
	v := visitorsOf(visits)
	w := &way{Origin: v.originStop(), Between: v.between(visits, result), Ends: []stop{
		end("An AI agent", v.agent, true, middle-columnWidth), end("A person", v.person, false, middle), end("An AI browser", v.browser, true, middle+columnWidth),
	}}
	w.mark(result, cmp.Or(v.agent, v.person, &visits[0]))
	var names []string
	for _, visit := range visits {
		for _, name := range visit.Hops {
			if !visit.Origin && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if names != nil {
		w.Between.Sentence = "The answers passed through " + strings.Join(names, ", ") + ". " + w.Between.Sentence
	}
	if len(names) > maxHops {
		names = append(names[:maxHops-1], "and more")
	}
	for i, name := range names {
		if letters := []rune(name); len(letters) > maxHopName {
			name = string(letters[:maxHopName-1]) + "…"
		}
		w.Hops = append(w.Hops, hop{name, middle + (2*i+1-len(names))*(columnWidth-6)/2})
	}
	return w
}

// mark shows each failure in its place, where the visits do not show one there already.
func (w *way) mark(result report.Result, judged *report.Visit) {
	browser := &w.Ends[len(w.Ends)-1]
	if !result.Check(report.ServerHalf).NeedsAction() && !slices.ContainsFunc(result.Visits, func(v report.Visit) bool { return hasEntry(&v) }) && gotPage(judged) {
		w.Origin = stop{Says: "sends no note", Sentence: "The site sends no note. It can do without one.", Tone: report.Skipped}
		for _, agent := range []*stop{&w.Ends[0], browser} {
			agent.Tone = report.Skipped
		}
	}
	problems := result.AllProblems()
	if result.IsCrawl() { // the others may be of other pages
		problems = problems[:min(len(problems), 1)]
	}
	for _, problem := range problems {
		box := map[report.Place]*stop{report.InProject: &w.Origin, report.AtServer: &w.Origin, report.AtHop: &w.Between, report.InPage: browser}[problem.Place]
		if box == nil || box.Tone == report.Fail || problem.Outcome != report.Fail {
			continue
		}
		box.Tone, box.Says = report.Fail, cmp.Or(map[report.ID]string{report.NoStore: "lets caches keep the note", report.Adapters: "has a fault in its code"}[problem.ID], "has a fault")
		box.Sentence = map[*stop]string{&w.Origin: "At the site", &w.Between: "On the way", browser: "In the browser"}[box] + ", the test “" + checkName(problem.ID) + "” failed."
		if problem.ID == report.Reachable && judged.Status >= http.StatusBadRequest {
			box.Says = fmt.Sprint("answers with error ", judged.Status)
		}
	}
}

func (v visitors) originStop() stop {
	written := hasEntry(v.agent) || hasEntry(v.browser) || hasEntry(v.person)
	switch {
	case hasEntry(v.origin) || written && !gotPage(v.origin):
		return stop{Says: "writes the note", Sentence: "The site writes a note into its answer to an agent.", Tone: report.Pass}
	case gotPage(v.origin):
		return stop{Says: "writes no note", Sentence: "The site's own server writes no note.", Tone: report.Skipped}
	default:
		return stop{Says: "no note was seen", Sentence: "No note from the site was seen.", Tone: report.Unknown}
	}
}

func (v visitors) between(visits []report.Visit, result report.Result) stop {
	wall := slices.IndexFunc(visits, func(visit report.Visit) bool { return visit.Wall != "" })
	carries := v.originStop().Tone == report.Pass
	switch lost := hasEntry(v.origin) && gotPage(v.agent) && !hasEntry(v.agent); {
	case result.Check(report.Cache).Code == report.CacheLeak:
		return stop{Says: "leaks the note to people", Sentence: "A cache on the way keeps the agent's answer, and gives it to people.", Tone: report.Fail, Carries: carries}
	case lost && result.Check(report.ServerHalf).Outcome == report.Fail && len(v.agent.CacheSigns) == 0, result.Check(report.Transport).Code == "transport-stripped":
		return stop{Says: "loses the note", Sentence: "Something on the way removes the note.", Tone: report.Fail, Carries: carries}
	case wall >= 0:
		return stop{Says: "stops the visit", Sentence: "Protection by " + visits[wall].Wall + " answered in the site's place.", Tone: report.Unknown, Carries: carries}
	case lost || gotPage(v.agent) && !hasEntry(v.agent) && len(v.agent.CacheSigns) > 0:
		return stop{Says: "answers from a stored copy", Sentence: "A cache answered the agent with a copy that has no note.", Tone: report.Unknown, Carries: carries}
	case hasEntry(v.agent) && !carries:
		return stop{Says: "writes the note", Sentence: "The note is written on the way, in front of the site's server.", Tone: report.Pass}
	case hasEntry(v.agent):
		return stop{Says: "passes it on", Sentence: "The note gets through.", Tone: report.Pass, Carries: true}
	default:
		return stop{Says: "no note to pass on", Sentence: "There was no note to pass on.", Tone: report.Skipped, Carries: carries}
	}
}

func end(name string, visit *report.Visit, wantsEntry bool, x int) stop {
	box := stop{Name: name, X: x, Carries: hasEntry(visit), Tone: report.Unknown}
	switch {
	case visit == nil:
		box.Says, box.Sentence, box.Tone = "not tried", "was not tried.", report.Skipped
	case box.Carries && wantsEntry:
		box.Says, box.Sentence, box.Tone = "got the note", "gets the note, as it should.", report.Pass
	case box.Carries:
		box.Says, box.Sentence, box.Tone = "got the note", "gets the note too, and so is counted as an agent.", report.Fail
	case !gotPage(visit):
		box.Says, box.Sentence = "got no page", "did not get the page."
	case wantsEntry:
		box.Says, box.Sentence = "got no note", "gets the page without a note."
	default:
		box.Says, box.Sentence, box.Tone = "got no note", "gets no note, as it should be.", report.Pass
	}
	box.Sentence = name + " " + box.Sentence
	return box
}
