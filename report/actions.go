package report

import (
	"fmt"
	"path"
	"strings"
)

// Annotations returns a GitHub Actions error command for each failure, worst first, since a step
// shows ten at most. projectPath leads from the repository's root to the project.
func (r Result) Annotations(projectPath string) string {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, check := range r.Problems() {
		for _, finding := range check.Lines() {
			if !finding.Fails() {
				continue
			}
			out.WriteString("::error ")
			if finding.File != "" {
				fmt.Fprintf(&out, "file=%s,line=%d,", property.Replace(path.Join(projectPath, finding.File)), max(finding.Line, 1))
			}
			finding.Detail = "" // annotations show on pull requests, which is publishing
			fmt.Fprintf(&out, "title=botscent %s (%s)::%s\n", check.ID, finding.Code, message.Replace(finding.explanation()))
		}
	}
	if r.CutShort {
		fmt.Fprintf(&out, "::warning title=botscent crawl::%s Its notes say why.\n", cutShortWords)
	}
	return out.String()
}

// StepSummary returns the result as Markdown, to append to a GitHub Actions job's summary.
func (r Result) StepSummary() string {
	return r.stepSummary("check", MarkdownText(r.Conclusion())+"\n")
}

func (r Result) stepSummary(command, opening string) string {
	var rows [][]string
	var snippets strings.Builder
	for _, check := range r.Checks {
		for _, line := range check.Lines() {
			outcome, advice := line.OutcomeWords(), ""
			if line.Fails() {
				outcome = "**fail**"
			}
			if line.IsProblem() {
				advice = MarkdownText(line.Cause + " " + line.Fix.Text)
			}
			if len(line.Fix.Snippet()) > 0 {
				fmt.Fprintf(&snippets, "\nTo fix %s:\n\n%s", check.ID, MarkdownCode(line.Fix.Snippet()))
			}
			rows = append(rows, []string{string(check.ID), outcome, MarkdownText(line.Observed), advice})
		}
	}
	return fmt.Sprintf("\n### botscent %s %s\n\n%s\n%s%s%s", command, MarkdownText(r.URL), opening, r.markdown(r.Notes),
		markdownTable([]string{"Check", "Outcome", "Observed", "Cause and fix"}, rows), snippets.String())
}
