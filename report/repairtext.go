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
	case Fixed:
		return words + r.reach()
	default:
		return words
	}
}

// reach keeps a repair that only the scan confirmed from being taken for one that visitors have.
func (r Repair) reach() string {
	const inProject = ": in the project. A built site has it once you rebuild or deploy"
	switch {
	case r.Code == ProxyReplaced:
		return inProject + ", and lacks the old code until then. --guarded PATH tries a guard on the site."
	case r.ID == Adapters:
		return inProject + "."
	default:
		return ""
	}
}

// answers reports whether a finding only waits for this repair to be written, or to reach the site.
func (r Repair) answers(finding Finding) bool {
	return r.State != Refused && r.State != Fixed && (r.Code == finding.Code || finding.Remedy != nil || r.Code == ProxyReplaced && finding.Code == GuardOpen)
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
	var left []string
	for _, check := range r.Problems() {
		for _, finding := range check.Findings {
			underWay := slices.ContainsFunc(r.Remedies, func(repair Repair) bool { return repair.answers(finding) })
			if underWay || finding.Accepted || slices.Contains(left, finding.Fix.Text) || strings.HasPrefix(finding.Fix.Text, "Nothing") {
				continue
			}
			if left = append(left, finding.Fix.Text); len(left) == 1 {
				p.Row("Left for you:", Bold)
			}
			p.Row(finding.Fix.Text, Plain, Cell{Width: marginWidth}, Cell{Text: string(check.ID), Width: idWidth})
		}
	}
}

// remedyWords names the command that would make a finding's edits.
func (p *Page) remedyWords(remedy Remedy) string {
	flags := "--fix"
	if remedy.Destructive {
		flags += " --yes"
	}
	return p.repairWith(flags) + " to have " + strings.Join(remedy.Files, ", ") + " edited for you."
}

// sameCommand spells out no command, since that would lose --project, --header and the rest.
func sameCommand(flags string) string { return "Run this command again with `" + flags + "`" }

// checkOf is for the commands that have no --fix of their own.
func checkOf(url string) func(string) string {
	return func(flags string) string {
		return "Run `botscent check " + url + " " + flags + "`, with this site's project and options,"
	}
}
