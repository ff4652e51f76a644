package github

import (
	"fmt"
	"strings"
	"time"

	"botscent/internal/base/redact"
	"botscent/report"
	"botscent/report/markdown"
)

const (
	reportTitle    = "botscent sweep report"
	driftTitleHead = "botscent drift: "
	titleSeparator = " · "
	maxTitle       = 256
	// maxText leaves room for the marker in GitHub's 65,536. It counts bytes, which are never
	// fewer than characters.
	maxText = 65000
)

const reportIssueText = "`botscent sweep` comments here after each run, with the state of every site. " +
	"Subscribe to follow the runs. If this issue is closed, the next run files a new one.\n"

// driftTitle breaks up mentions and references with a zero-width space, since a title has no escapes.
func driftTitle(name string, check report.ID) string {
	shown := []rune(strings.NewReplacer("@", "@\u200b", "#", "#\u200b").Replace(name))
	tail := titleSeparator + string(check)
	if room := maxTitle - len(driftTitleHead) - len(tail); len(shown) > room {
		shown = append(shown[:room-1], '…')
	}
	return driftTitleHead + string(shown) + tail
}

func isTitleOf(about key, title string) bool {
	if about.kind == reportIssue {
		return title == reportTitle
	}
	return strings.HasPrefix(title, driftTitleHead) && strings.HasSuffix(title, titleSeparator+string(about.check))
}

func driftText(d *drift, ranAt time.Time) string {
	opening := fmt.Sprintf("The `%s` check of %s failed in two runs in a row on %s, with the code `%s`.",
		d.check.ID, markdown.Text(d.site.Name), when(ranAt), d.check.Code)
	ending := "The sweep closes this issue when the check passes or the site is paused."
	if isLeakCheck(d.check.ID) {
		ending += " A warm cache hides a leak, so a pass counts only from a run that saw an entry or used `--deep`."
	}
	return failureText(d, opening+" "+ending)
}

func changeText(d *drift, ranAt time.Time) string {
	return failureText(d, fmt.Sprintf("The problem has changed. On %s the check failed with the code `%s`; before, it was %s.",
		when(ranAt), d.check.Code, markdown.Text(redact.Clean(string(d.issues[0].code), maxServerText))))
}

func closingText(d *drift, ranAt time.Time) string {
	if d.site.Verdict == report.NotGraded {
		return fmt.Sprintf("Closing: on %s the site is paused in the list, so it is no longer checked.\n", when(ranAt))
	}
	return fit(fmt.Sprintf("Closing: the `%s` check passed on %s.", d.check.ID, when(ranAt)), labelled("Observed", d.check.Observed))
}

// failureText leaves out Detail: the page's own words are not ours to publish.
func failureText(d *drift, opening string) string {
	paragraphs := []string{opening}
	if d.check.HarmsPeople {
		paragraphs = append(paragraphs, "**This affects visitors now. Fix it first.**")
	}
	paragraphs = append(paragraphs, labelled("Page", d.site.URL))
	for _, finding := range d.check.Lines() {
		if !finding.Fails() {
			continue
		}
		paragraphs = append(paragraphs, labelled("Observed", finding.Observed), labelled("Cause", finding.Cause), labelled("Fix", finding.Fix.Text))
		var lines []string
		for _, line := range finding.Fix.Snippet() {
			lines = append(lines, redact.Anonymous(line))
		}
		if lines != nil {
			paragraphs = append(paragraphs, markdown.Code(lines))
		}
	}
	return fit(append(paragraphs, markdown.Block(d.site.Result))...)
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return "**" + label + ":** " + markdown.Published(text)
}

// fit joins paragraphs. One that has no room is left out whole, since a cut could fall inside an escape.
func fit(paragraphs ...string) string {
	const leftOut = "Part of this text did not fit. Run `botscent check` on the page for all of it.\n"
	var text, ending string
	for _, paragraph := range paragraphs {
		switch {
		case paragraph == "":
		case len(text)+len(paragraph)+len(leftOut) > maxText:
			ending = leftOut
		default:
			text += strings.TrimSuffix(paragraph, "\n") + "\n\n"
		}
	}
	return strings.TrimSuffix(text+ending, "\n")
}

func when(t time.Time) string { return t.UTC().Format("2006-01-02 at 15:04 UTC") }
