package webpage

import (
	"cmp"
	"fmt"
	"net/url"
	"unicode/utf8"

	"botscent/internal/base/lazy"
	"botscent/internal/base/redact"
	"botscent/report"
)

// checkName says what holds when a check passes, without a term of the trade.
func checkName(id report.ID) string {
	return map[report.ID]string{
		report.Reachable: "The page opens", report.ServerHalf: "The server spots agents", report.Entry: "Its note is valid",
		report.NoStore: "The note is not kept", report.Person: "People count as people", report.Cache: "The cache is safe",
		report.PageScript: "The page's script runs", report.PageVerdict: "The page spots agents", report.Transport: "The note reaches the page",
		report.Probes: "All its tests work", report.CSP: "The policy allows it", report.Script: "The script is the site's own",
		report.Stack: "The platform is known", report.Adapters: "The code is set up right",
	}[id]
}

func testName(id report.ID) string { return "The test “" + checkName(id) + "”" }

func verdictName(verdict report.Verdict) string {
	return map[report.Verdict]string{report.Installed: "working", report.Broken: "broken", report.Unverified: "not confirmed", report.NotGraded: "paused"}[verdict]
}

func outcomeName(outcome report.Outcome) string {
	return cmp.Or(map[report.Outcome]string{report.Pass: "passed", report.Fail: "failed", report.Unknown: "had no clear result"}[outcome], "was not run")
}

// halfName follows "working" or "confirmed".
func halfName(id report.ID) string {
	return map[report.ID]string{report.ServerHalf: "on the server", report.PageScript: "in the browser"}[id]
}

func toneOf(verdict report.Verdict) report.Outcome {
	return cmp.Or(map[report.Verdict]report.Outcome{report.Installed: report.Pass, report.Broken: report.Fail, report.Unverified: report.Unknown}[verdict], report.Skipped)
}

// markOf gives each outcome a shape, so that colour is never the only sign.
func markOf(outcome report.Outcome) string {
	return cmp.Or(map[report.Outcome]string{report.Pass: "✓", report.Fail: "✕", report.Unknown: "?"}[outcome], "–")
}

// testOf names a test with its subject, if that is a path of the site.
func testOf(id report.ID, subject string) string {
	if path := report.SitePath(subject); path != "" {
		return testName(id) + " for " + path
	}
	return testName(id)
}

func plainChange(c report.Change) string {
	name := testOf(report.ID(c.ID), c.Subject)
	switch from, to := outcomeName(report.Outcome(c.From)), outcomeName(report.Outcome(c.To)); {
	case c.ID == report.Library:
		return fmt.Sprintf("Botscent went from version %s to %s", c.From, c.To)
	case c.ID == report.FinalURL:
		return fmt.Sprintf("Visitors used to end up at %s, and now end up at %s", c.From, c.To)
	case from != to:
		return fmt.Sprintf("%s %s before, and %s this time", name, from, to)
	case c.ToCode == "":
		return fmt.Sprintf("%s has one problem fewer", name)
	default:
		return fmt.Sprintf("%s has a new problem", name)
	}
}

var escapedLetters = lazy.Regexp(`(?i)(%20|%[89a-f][0-9a-f])+`)

// readable shows the spaces and letters that a URL has to escape. Other escapes stay, so no path turns into another.
func readable(text string) string {
	return escapedLetters().ReplaceAllStringFunc(text, func(escaped string) string {
		letters, _ := url.PathUnescape(escaped) // the pattern takes only what unescapes
		if !utf8.ValidString(letters) || redact.Code(letters) != letters {
			return escaped
		}
		return letters
	})
}

func readablePath(page string) string { return readable(report.PathOf(page)) }
