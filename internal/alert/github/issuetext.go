package github

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"botscent/internal/alert"
	"botscent/internal/base/redact"
	"botscent/report"
	"botscent/report/markdown"
	"botscent/report/words"
)

const (
	reportTitle          = "botscent sweep report"
	outageTitle          = "botscent outage"
	driftTitleHead       = "botscent drift: "
	unconfirmedTitleHead = "botscent unconfirmed: "
	titleSeparator       = " · "
	maxTitle             = 256
	// maxReportText and maxIssueText leave room for their markers in GitHub's 65,536. They count bytes,
	// which are never fewer than characters.
	maxReportText = 65000
	maxIssueText  = maxReportText - 3*maxDetails
	// maxOutageNames is how many of an outage's sites its issue names. The report has them all.
	maxOutageNames = 100
)

const reportIssueText = "`botscent sweep` comments here after each run, with the state of every site. " +
	"Subscribe to follow the runs. If this issue is closed, the next run files a new one.\n"

// titleOf breaks up mentions and references with a zero-width space, since a title has no escapes.
func titleOf(topic alert.Topic) string {
	head, tail := titleAround(keyOf(topic))
	shown := []rune(strings.NewReplacer("@", "@\u200b", "#", "#\u200b").Replace(topic.Site))
	if room := maxTitle - len(head) - len(tail); len(shown) > room {
		shown = append(shown[:room-1], '…')
	}
	return head + string(shown) + tail
}

// titleAround returns what stands before and after the site's name, if the issue has a site.
func titleAround(about key) (head, tail string) {
	switch about.kind {
	case reportIssue:
		return reportTitle, ""
	case outageIssue:
		return outageTitle, ""
	case unconfirmedIssue:
		return unconfirmedTitleHead, ""
	default:
		return driftTitleHead, titleSeparator + string(about.check)
	}
}

// problemText is the body of a new issue, or the comment on one that has changed or come back.
func problemText(t *thread, ranAt time.Time) string {
	opening := whatHappened(t.event, when(ranAt))
	switch t.state {
	case reopened:
		opening = "The problem is back. " + opening
	case changed:
		opening = fmt.Sprintf("The problem has changed. %s Before, the code was %s.", opening, markdown.Text(redact.Clean(string(t.issues[0].code), maxServerText)))
	default:
		opening += " " + whatCloses(t.topic)
	}
	if t.topic.Kind == alert.Outage {
		return fit(opening, labelled("Cause", t.event.Finding.Cause), labelled("Fix", t.event.Finding.Fix.Text), namesOf(t.event.Sites))
	}
	site, paragraphs := t.event.Sites[0], []string{opening}
	if t.event.Finding.HarmsPeople {
		paragraphs = append(paragraphs, "**This affects visitors now. Fix it first.**")
	}
	paragraphs = append(paragraphs, labelled("Page", site.URL))
	for _, finding := range site.Check(t.event.Alert.ID).Lines() {
		if finding.Fails() || t.topic.Kind == alert.Unconfirmed {
			paragraphs = append(paragraphs, findingText(finding)...)
		}
	}
	return fit(append(paragraphs, markdown.Block(site.Result))...)
}

func whatHappened(event alert.Event, when string) string {
	name := markdown.Text(event.Topic.Site)
	switch event.Topic.Kind {
	case alert.Outage:
		return fmt.Sprintf("On %s, in two runs in a row, %s, most often with the code `%s`.", when, event.Finding.Observed, event.Alert.Code)
	case alert.Unconfirmed:
		return fmt.Sprintf("On %s, two runs in a row could not confirm %s of %s, so a fault there would go unseen.", when, partsOf(event.Alert), name)
	default:
		if !event.Finding.HarmsPeople {
			when += ", in two runs in a row"
		}
		return fmt.Sprintf("The `%s` check of %s failed on %s, with the code `%s`.", event.Topic.Check, name, when, event.Alert.Code)
	}
}

func partsOf(told alert.Alert) string {
	var halves []string
	for _, half := range report.HalfIDs() {
		if slices.Contains(told.Lost, half) {
			halves = append(halves, "the "+half.HalfName()+" half")
		}
	}
	return cmp.Or(strings.Join(halves, " and "), "the install")
}

func whatCloses(topic alert.Topic) string {
	switch {
	case topic.Kind == alert.Outage:
		return "The sweep closes this issue when no more than half are down, and those then get their own."
	case topic.Kind == alert.Unconfirmed:
		return "The sweep closes this issue when that is confirmed again or the site is paused. If the change was meant, accept its code in the list and close this issue."
	case topic.Check == report.Person || topic.Check == report.Cache:
		return "The sweep closes this issue when the check passes or the site is paused. A warm cache hides a leak, so a pass counts only from a run that could have seen one."
	default:
		return "The sweep closes this issue when the check passes or the site is paused."
	}
}

func closingText(event alert.Event, ranAt time.Time) string {
	switch {
	case event.Kind == alert.Paused:
		return fmt.Sprintf("Closing: on %s the site is paused in the list, so it is no longer checked.\n", when(ranAt))
	case event.Topic.Kind == alert.Outage:
		return fmt.Sprintf("Closing: on %s the outage is over. A site that is still down gets its own issue.\n", when(ranAt))
	case event.Topic.Kind == alert.Unconfirmed:
		return fmt.Sprintf("Closing: on %s a run confirmed %s again.\n", when(ranAt), partsOf(event.Alert))
	default:
		check := event.Sites[0].Check(event.Topic.Check)
		return fit(fmt.Sprintf("Closing: on %s the `%s` check tested this again, and the problem is gone.", when(ranAt), check.ID), labelled("Observed", check.Observed))
	}
}

// findingText leaves out Detail: the page's own words are not ours to publish.
func findingText(finding report.Finding) []string {
	paragraphs := []string{labelled("Observed", finding.Observed), labelled("Cause", finding.Cause), labelled("Fix", finding.Fix.Text)}
	var lines []string
	for _, line := range finding.Fix.Snippet() {
		lines = append(lines, redact.Anonymous(line))
	}
	if lines != nil {
		paragraphs = append(paragraphs, markdown.Code(lines))
	}
	return paragraphs
}

func namesOf(down []*report.Site) string {
	var names []string
	for _, site := range down {
		names = append(names, markdown.Text(site.Name))
	}
	return "**Down:** " + words.Some(names, maxOutageNames)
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
		case len(text)+len(paragraph)+len(leftOut) > maxIssueText:
			ending = leftOut
		default:
			text += strings.TrimSuffix(paragraph, "\n") + "\n\n"
		}
	}
	return strings.TrimSuffix(text+ending, "\n")
}

func when(t time.Time) string { return t.UTC().Format("2006-01-02 at 15:04 UTC") }
