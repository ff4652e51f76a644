// Package actions writes a result for GitHub Actions: as annotations, and as a step's summary.
package actions

import (
	"fmt"
	"path"
	"strings"

	"botscent/report"
	"botscent/report/markdown"
	"botscent/report/words"
)

// maxSections keeps a summary's length following the problems, not the pages.
const maxSections = 12

// Annotations returns an error command for each failure, worst first, since a step shows ten at
// most. projectPath leads from the repository's root to the project.
func Annotations(r report.Result, projectPath string) string {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, problem := range r.AllProblems() {
		finding := problem.Located()
		if !finding.Fails() {
			continue
		}
		out.WriteString("::error ")
		if finding.File != "" {
			fmt.Fprintf(&out, "file=%s,line=%d,", property.Replace(path.Join(projectPath, finding.File)), max(finding.Line, 1))
		}
		finding.Detail = "" // annotations show on pull requests, which is publishing
		fmt.Fprintf(&out, "title=botscent %s (%s)::%s\n", problem.ID, finding.Code, message.Replace(words.Explanation(finding)))
	}
	if r.CutShort {
		fmt.Fprintf(&out, "::warning title=botscent crawl::%s Its notes say why.\n", words.CutShort)
	}
	return out.String()
}

// StepSummary returns the Markdown to append to a job's summary.
func StepSummary(r report.Result) string {
	paragraphs := []string{"\n### " + words.Command(r) + " " + markdown.Text(r.URL) + "\n", markdown.Text(words.Conclusion(r)) + "\n"}
	if r.IsCrawl() {
		var rows [][]string
		for _, section := range r.Sections(maxSections) {
			rows = append(rows, []string{markdown.Text(section.Name), string(section.WorstVerdict()), words.PageCounts(section)})
		}
		paragraphs = append(paragraphs, markdown.Table([]string{"Section", "Verdict", "Pages"}, rows))
	}
	if len(r.Changes) > 0 {
		list := "**" + words.ChangesHeading(r.Past) + "**\n\n"
		for _, line := range words.Changes(r.Changes, words.Change) {
			list += "- " + markdown.Text(line) + "\n"
		}
		paragraphs = append(paragraphs, list)
	}
	for _, note := range r.Notes {
		paragraphs = append(paragraphs, "Note: "+markdown.Text(note)+"\n")
	}
	return strings.Join(append(paragraphs, checkTable(r.Checks)), "\n")
}

// checkTable has the code of the fixes below it, since a cell holds one line.
func checkTable(checks []report.Check) string {
	var rows [][]string
	var code strings.Builder
	for _, check := range checks {
		for _, line := range check.Lines() {
			outcome, advice := words.Outcome(line), ""
			if line.Fails() {
				outcome = "**fail**"
			}
			if line.IsProblem() {
				advice = markdown.Text(line.Cause+" "+line.Fix.Text) + " More: `" + words.Explain(line) + "`"
			}
			for _, block := range line.Fix.Blocks {
				fmt.Fprintf(&code, "\nTo fix %s. %s\n\n%s", check.ID, markdown.Text(words.BlockLabel(block)), markdown.Code(block.Lines))
			}
			rows = append(rows, []string{string(check.ID), outcome, markdown.Text(line.Observed), advice})
		}
	}
	return markdown.Table([]string{"Check", "Outcome", "Observed", "Cause and fix"}, rows) + code.String()
}
