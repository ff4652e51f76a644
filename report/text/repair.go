package text

import (
	"fmt"
	"slices"
	"strings"

	"botscent/internal/base/lazy"
	"botscent/internal/base/redact"
	"botscent/report"
	"botscent/report/words"
)

// Card returns a remedy for a person who is about to get it: the fault, the diff, and a warning if it is destructive.
func Card(r report.Repair, style Style) string {
	page := &Page{Style: style}
	page.Row(fmt.Sprintf("%s: %s", r.Code, r.Observed), Red)
	page.Row(r.Title+":", Bold)
	if r.Diff != "" {
		page.patch(r.Diff)
	}
	switch {
	case r.State == report.Refused:
		page.Row("Refused: "+r.Reason+".", Yellow)
	case r.Destructive:
		page.Row("This replaces or removes what is in "+strings.Join(r.Files, ", ")+" now. botscent undo gives it back.", Yellow)
	}
	return page.String()
}

// repairs ends the text of --fix: what became of each remedy, and what only the owner can do.
func (p *Page) repairs(r report.Result) {
	p.Gap()
	if len(r.Remedies) == 0 {
		p.Row("--fix had nothing to repair.", Plain)
	} else {
		p.Row("Repairs:", Bold)
	}
	inks := map[report.RepairState]Ink{report.Fixed: Green, report.Applied: Yellow, report.Refused: Red, report.NeedsYes: Yellow}
	for _, repair := range r.Remedies {
		p.Row(words.RepairState(repair), Plain, margin, Cell{string(repair.State), len("needs-yes  "), inks[repair.State]})
	}
	if slices.ContainsFunc(r.Remedies, func(repair report.Repair) bool { return repair.State == report.Fixed || repair.State == report.Applied }) {
		p.Row("botscent undo takes this run's edits back.", Faint, margin)
	}
	var left []string
	leave := func(id report.ID, advice report.Advice) {
		if advice.IsZero() || slices.Contains(left, advice.String()) {
			return
		}
		if left = append(left, advice.String()); len(left) == 1 {
			p.Row("Left for you:", Bold)
		}
		p.Row(advice.Text, Plain, margin, Cell{Text: string(id), Width: idWidth})
		p.blocks(2*marginWidth+idWidth, advice.Blocks)
	}
	for _, repair := range r.Remedies {
		leave(repair.ID, repair.Left)
	}
	for _, problem := range r.AllProblems() {
		if problem.NeedsAction() && !slices.ContainsFunc(r.Remedies, func(repair report.Repair) bool { return repair.Answers(problem.Finding) }) {
			leave(problem.ID, problem.Fix)
		}
	}
}

// remedyWords names the command that would make a finding's edits. With a URL it is for the commands that have
// no --fix of their own. Without one it spells out none, since that would lose --project, --header and the rest.
func remedyWords(remedy *report.Remedy, url string) string {
	if remedy == nil {
		return ""
	}
	flags := "--fix"
	if remedy.Destructive {
		flags += " --yes"
	}
	command := "Run this command again with `" + flags + "`"
	if url != "" {
		command = "Run `botscent check " + url + " " + flags + "`, with this site's project and options,"
	}
	return command + " to have " + strings.Join(remedy.Files, ", ") + " edited for you."
}

// maxPatchLines shows any edit whole.
const maxPatchLines = 400

// copiedScript is the part of a patch that makes the library's script, which would bury the edits around it.
var copiedScript = lazy.Regexp(`(?m)^(--- /dev/null\n\+\+\+ b/(?:.*/)?botscent(?:\.min)?\.js\n)@@.*\n(?:[+\\].*\n)*`)

func (p *Page) patch(patch report.Patch) {
	shown := copiedScript().ReplaceAllString(string(patch), "${1}@@ a copy of the library's script @@\n")
	lines := strings.Split(strings.TrimSuffix(shown, "\n"), "\n")
	for _, line := range lines[:min(len(lines), maxPatchLines)] {
		ink := map[string]Ink{"+": Green, "-": Red, "@": Faint}[line[:min(len(line), 1)]]
		if strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ") {
			ink = Bold
		}
		// The bar keeps a line of the source from starting a line of the log.
		p.verbatim(marginWidth, p.paint("│ ", Faint)+p.paint(redact.Code(line), ink))
	}
	if more := len(lines) - maxPatchLines; more > 0 {
		p.Row(fmt.Sprintf("and %d more lines, which --dry --json shows", more), Faint, margin)
	}
}
