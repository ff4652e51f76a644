// Package words has the phrases that several views share, so that all say the same: of verdicts and
// findings (words.go), of visits (visits.go), of changes (changes.go) and of repairs (repairs.go).
package words

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"botscent/report"
)

// CutShort is said of a crawl that may have missed pages.
const CutShort = "The crawl was cut short."

// maxExamples keeps a text's length following the problems, not the pages.
const maxExamples = 3

// Outcome is a finding's outcome, and whether it was accepted.
func Outcome(f report.Finding) string {
	if f.Accepted {
		return string(f.Outcome) + " (accepted)"
	}
	return string(f.Outcome)
}

// Explain is the command that says more of a problem, or "" for a finding that is none.
func Explain(f report.Finding) string {
	if f.Code == "" {
		return ""
	}
	return "botscent explain " + string(f.Code)
}

// Explanation is everything that findings say, for formats that take paragraphs.
func Explanation(findings ...report.Finding) string {
	var paragraphs []string
	for _, f := range findings {
		lines := []string{f.Observed}
		for _, part := range [][2]string{{"Detail", f.Detail}, {"Cause", f.Cause}, {"Fix", f.Fix.String()}, {"More", Explain(f)}} {
			if part[1] != "" {
				lines = append(lines, part[0]+": "+part[1])
			}
		}
		paragraphs = append(paragraphs, strings.Join(lines, "\n"))
	}
	return strings.Join(paragraphs, "\n\n")
}

// Command names the command that makes such a result.
func Command(r report.Result) string {
	if r.IsCrawl() {
		return "botscent crawl"
	}
	return "botscent check"
}

// Conclusion is the last line of a result: the verdict, and how far each half was tested.
func Conclusion(r report.Result) string {
	if r.IsCrawl() {
		return crawlConclusion(r)
	}
	var accepted string
	if r.Summary.Accepted > 0 {
		accepted = ", with " + report.Plural(r.Summary.Accepted, "accepted problem")
	}
	if r.Scope() == report.ChosenChecks {
		return fmt.Sprintf("%d of %s passed%s%s. This is no verdict on the install.", r.Count(report.Pass), report.Plural(len(r.Checks), "chosen check"), EndedAt(r), accepted)
	}
	verdict := Capital(string(r.Verdict)) + EndedAt(r)
	if r.Verdict == report.Broken {
		verdict += ": " + report.Plural(r.Failures(), "check") + " failed"
	}
	return fmt.Sprintf("%s%s. Server half %s; page half %s.", verdict, accepted, r.Half(report.ServerHalf), r.Half(report.PageScript))
}

func crawlConclusion(r report.Result) string {
	pages, alike := report.Plural(len(r.Pages), "page"), r.PagesThatAre(r.Verdict)
	verdict := fmt.Sprintf("%s on %d of %s.", Capital(string(r.Verdict)), alike, pages)
	switch {
	case r.Verdict == report.Installed:
		verdict = "Installed on " + pages + "."
	case alike == 0:
		verdict = "Unverified, with only " + pages + " checked."
	}
	verdict += fmt.Sprintf(" Server half confirmed on %d; page half on %d.", r.PagesWith(report.ServerHalf, report.Pass), r.PagesWith(report.PageScript, report.Pass))
	if r.CutShort {
		verdict += " " + CutShort
	}
	return verdict
}

// Capital starts one of our own phrases with a capital letter.
func Capital(phrase string) string {
	first := min(len(phrase), 1)
	return strings.ToUpper(phrase[:first]) + phrase[first:]
}

// Some names the first few, and counts the rest.
func Some(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// EndedAt follows a verdict, and names the page that was judged when it is not the one that was asked for.
func EndedAt(r report.Result) string {
	if path := r.EndedAt(); path != "" {
		return " at " + path
	}
	return ""
}

// Effort says how much of a site was looked at.
func Effort(c report.Crawled) string {
	text := fmt.Sprintf("%s of %s in %.1f s; Chrome opened %d.", report.Plural(c.Coverage.Total, "page"), report.Plural(c.Coverage.Kinds, "kind"), c.Coverage.Duration, c.Coverage.Opened)
	if len(c.LeftOut) > 0 {
		text += fmt.Sprintf(" Left out: %s, which --json lists.", report.Plural(len(c.LeftOut), "URL"))
	}
	return text
}

// NotInstalled follows a count of pages or sites with how many of them are broken and unverified, if any are.
func NotInstalled(count func(report.Verdict) int) (text string) {
	for _, verdict := range []report.Verdict{report.Broken, report.Unverified} {
		if count(verdict) > 0 {
			text += fmt.Sprintf(", %d %s", count(verdict), verdict)
		}
	}
	return text
}

// PageCounts gives a section's pages, and how many are not installed where that is not all.
func PageCounts(s report.Section) string {
	text := strconv.Itoa(len(s.Pages))
	if s.PagesThatAre(s.WorstVerdict()) < len(s.Pages) {
		text += NotInstalled(s.PagesThatAre)
	}
	if s.Lacks != "" {
		text += fmt.Sprintf("; %s half not confirmed on %d", s.Lacks.HalfName(), s.PagesWith(s.Lacks, report.Unknown))
	}
	return text
}

// Examples names a few of a problem's pages, unless its Where does.
func Examples(p report.Problem) string {
	var paths []string
	for _, page := range p.Pages[:min(len(p.Pages), maxExamples)] {
		paths = append(paths, report.PathOf(page))
	}
	if examples := strings.Join(paths, ", "); examples != p.Where && p.Where != report.EveryPage {
		return examples
	}
	return ""
}

// Uneven points out a half that other pages have.
func Uneven(p report.Problem) string {
	if !p.Uneven {
		return ""
	}
	return "The site's other pages have the " + p.ID.HalfName() +
		" half, so look for what sets these apart: a matcher, a layout, a cache's rule or another application."
}

// BlockLabel says what to do with a block of a fix.
func BlockLabel(block report.CodeBlock) string {
	switch {
	case block.Shell:
		return "In a terminal:"
	case block.File != "":
		return "In " + block.File + ":"
	default:
		return "The code:"
	}
}

// SiteNotes gives each note of a sweep once, after the names of its sites.
func SiteNotes(sites []report.Site) (notes []string) {
	var distinct []string
	names := map[string][]string{}
	for _, site := range sites {
		for _, note := range site.Notes {
			if names[note] == nil {
				distinct = append(distinct, note)
			}
			names[note] = append(names[note], site.Name)
		}
	}
	for _, note := range distinct {
		notes = append(notes, strings.Join(slices.Compact(names[note]), ", ")+": "+note)
	}
	return notes
}
