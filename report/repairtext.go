package report

import (
	"fmt"
	"slices"
	"strings"
)

// Card returns a remedy for a person who is about to get it: the fault, the diff, and a warning if it is destructive.
func (r Repair) Card(style Style) string {
	page := &Page{Style: style}
	page.Row(fmt.Sprintf("%s: %s", r.Code, r.Observed), Red)
	page.Row(r.Title+":", Bold)
	if r.Diff != "" {
		page.patch(r.Diff)
	}
	switch {
	case r.State == Refused:
		page.Row("Refused: "+r.Reason+".", Yellow)
	case r.Destructive:
		page.Row("This replaces or removes what is in "+strings.Join(r.Files, ", ")+" now. botscent undo gives it back.", Yellow)
	}
	return page.String()
}

// StateWords says what a repair's state means for the user.
func (r Repair) StateWords() string {
	words := r.Title + " (" + strings.Join(r.Files, ", ") + ")"
	switch r.State {
	case Refused:
		return words + ": " + r.Reason + ". Follow the fix of " + string(r.ID) + " by hand."
	case NeedsYes:
		return words + ": it replaces or removes something, so add --yes."
	case Applied:
		return words + ": written, and the site does not show it yet. Rebuild or deploy, and check again."
	case Planned:
		return words + ": nothing was written."
	default:
		return words
	}
}

// repairs ends the text of --fix: what became of each remedy, and what only the owner can do.
func (p *Page) repairs(r Result) {
	p.Gap()
	if len(r.Remedies) == 0 {
		p.Row("--fix had nothing to repair.", Plain)
	} else {
		p.Row("Repairs:", Bold)
	}
	inks := map[RepairState]Ink{Fixed: Green, Applied: Yellow, Refused: Red, NeedsYes: Yellow}
	for _, repair := range r.Remedies {
		p.Row(repair.StateWords(), Plain, Cell{Width: marginWidth}, Cell{string(repair.State), len("needs-yes  "), inks[repair.State]})
	}
	if slices.ContainsFunc(r.Remedies, func(repair Repair) bool { return repair.State == Fixed || repair.State == Applied }) {
		p.Row("botscent undo takes this run's edits back.", Faint, Cell{Width: marginWidth})
	}
	heading := "Left for you:"
	for _, check := range r.Problems() {
		for _, finding := range check.Findings {
			underWay := slices.ContainsFunc(r.Remedies, func(repair Repair) bool {
				return repair.State != Refused && repair.State != Fixed && (repair.Code == finding.Code || finding.Remedy != nil)
			})
			if underWay || finding.Accepted || strings.HasPrefix(finding.Fix.Text, "Nothing") {
				continue
			}
			if heading != "" {
				p.Row(heading, Bold)
				heading = ""
			}
			p.Row(finding.Fix.Text, Plain, Cell{Width: marginWidth}, Cell{Text: string(check.ID), Width: idWidth})
		}
	}
}

// remedyWords names the command that would make a finding's fix.
func remedyWords(remedy Remedy, url string) string {
	command := strings.TrimSpace("botscent check "+url) + " --fix"
	if remedy.Destructive {
		command += " --yes"
	}
	return "`" + command + "` does this, in " + strings.Join(remedy.Files, ", ") + "."
}
