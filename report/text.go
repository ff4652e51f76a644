package report

import (
	"fmt"
	"strings"
)

// Columns of a check's line.
const (
	marginWidth  = 2
	outcomeWidth = len("unknown  ")
	idWidth      = len("page-verdict  ")
	labelWidth   = len("detail  ")
)

// Text returns the result for a person: a line per check, then the verdict.
func (r Result) Text(style Style) string {
	page := &Page{Style: style}
	page.Row("botscent check "+r.URL, Bold)
	page.Blank()
	advised := map[string]bool{}
	for _, check := range r.Checks {
		if check.Outcome == Skipped && advised[check.Fix] {
			check.Fix = "" // several checks are skipped for one reason
		}
		advised[check.Fix] = true
		page.check(check)
	}
	page.Blank()
	if problems := r.Problems(); len(problems) > 1 {
		page.Row(fixFirst(problems), Plain)
	}
	page.Row(r.conclusion(), exitInk(r.Exit))
	return page.String()
}

func (p *Page) check(check Check) {
	observedInk := Plain
	if check.Outcome == Skipped {
		observedInk = Faint
	}
	p.Row(check.Observed, observedInk,
		Cell{Width: marginWidth}, Cell{string(check.Outcome), outcomeWidth, outcomeInk(check.Outcome)}, Cell{Text: string(check.ID), Width: idWidth})
	for _, part := range [][2]string{{"detail", check.Detail}, {"cause", check.Cause}, {"fix", check.Fix}} {
		if part[1] != "" {
			p.Row(part[1], observedInk, Cell{Width: marginWidth + outcomeWidth}, Cell{part[0] + ":", labelWidth, Faint})
		}
	}
	for _, line := range check.Snippet {
		p.verbatim(marginWidth+outcomeWidth+labelWidth+marginWidth, line)
	}
}

func fixFirst(problems []Check) string {
	first := problems[0]
	switch {
	case first.HarmsPeople:
		return fmt.Sprintf("Fix %s first: it harms the site's visitors now.", first.ID)
	case first.Outcome == Fail:
		return fmt.Sprintf("Fix %s first.", first.ID)
	default:
		return fmt.Sprintf("Nothing failed. Of the %d unknowns, look at %s first.", len(problems), first.ID)
	}
}

// conclusion is the last line: the verdict, and how far each half was tested.
func (r Result) conclusion() string {
	if r.Verdict == "" {
		return fmt.Sprintf("%d of %s passed. This is no verdict on the install.", r.Count(Pass), Plural(len(r.Checks), "chosen check"))
	}
	verdict := strings.ToUpper(string(r.Verdict[:1])) + string(r.Verdict[1:])
	if r.Verdict == Broken {
		verdict += ": " + Plural(r.Count(Fail), "check") + " failed"
	}
	return fmt.Sprintf("%s. Server half %s; page half %s.", verdict, r.half(ServerHalf), r.half(PageScript))
}

func (r Result) half(id ID) string {
	switch check := r.Check(id); {
	case check.Outcome == Pass:
		return "confirmed"
	case check.Outcome == Skipped || check.Code == RequiredNotTested:
		return "not tested"
	default:
		return "not confirmed"
	}
}

func outcomeInk(outcome Outcome) Ink {
	return map[Outcome]Ink{Pass: Green, Fail: Red, Unknown: Yellow, Skipped: Faint}[outcome]
}

func exitInk(exit ExitCode) Ink {
	return map[ExitCode]Ink{ExitOK: Green, ExitFailed: Red, ExitUnverified: Yellow}[exit]
}
