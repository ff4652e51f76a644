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
		if check.Outcome != Fail {
			continue
		}
		out.WriteString("::error ")
		if place := check.Location; place.File != "" {
			fmt.Fprintf(&out, "file=%s,line=%d,", property.Replace(path.Join(projectPath, place.File)), max(place.Line, 1))
		}
		check.Detail = "" // annotations show on pull requests, which is publishing
		fmt.Fprintf(&out, "title=botscent %s (%s)::%s\n", check.ID, check.Code, message.Replace(check.explanation()))
	}
	return out.String()
}

// StepSummary returns the result as Markdown, to append to a GitHub Actions job's summary.
func (r Result) StepSummary() string {
	rows := make([][]string, len(r.Checks))
	var snippets strings.Builder
	for i, check := range r.Checks {
		outcome, advice := string(check.Outcome), ""
		if check.Outcome == Fail {
			outcome = "**fail**"
		}
		if check.IsProblem() {
			advice = MarkdownText(check.Cause + " " + check.Fix)
		}
		if len(check.Snippet) > 0 {
			fmt.Fprintf(&snippets, "\nTo fix %s:\n\n%s", check.ID, MarkdownCode(check.Snippet))
		}
		rows[i] = []string{string(check.ID), outcome, MarkdownText(check.Observed), advice}
	}
	return fmt.Sprintf("\n### botscent check %s\n\n%s\n\n%s%s", MarkdownText(r.URL), r.conclusion(),
		markdownTable([]string{"Check", "Outcome", "Observed", "Cause and fix"}, rows), snippets.String())
}
