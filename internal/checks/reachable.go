package checks

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"botscent/probe"
	"botscent/report"
)

var (
	unauthorized = fault(report.Reachable, "status-unauthorized", checkKeptOut, "The page asks for credentials.",
		"Pass them in the URL, as user:password@ before the host, or with --header-env Authorization=VARIABLE.")
	forbidden = fault(report.Reachable, "status-forbidden", checkKeptOut, "The server refuses this request, and shows no mark of a known bot wall.",
		"Check a public page, let the user agent botscent-check through, or pass the site's credentials with --header-env.")
	notFound = fault(report.Reachable, "status-not-found", noPage, "No page has this address, or the deploy is not live yet.",
		"Check the URL's path. Right after a deploy, --wait gives it time.")
	clientError = fault(report.Reachable, "status-client-error", noPage, "The server does not accept a plain navigation to this URL.",
		"Check a URL that a browser can open.")
	serverError = fault(report.Reachable, "status-server-error", noPage, "The application failed, or the proxy in front of it cannot reach it.",
		"Read the server's log. If the errors began with the install, look at the proxy or middleware first.")
	wrongDeploy = fault(report.Reachable, "expected-text-missing", otherPage, "Another deploy still answers, or this one does not show the text.",
		"Make sure that the new deploy puts the text in a header or the HTML, and use --wait to give it time.")

	storedDeploy = fault(report.Reachable, "expected-text-cached", effect(report.AtHop, "Visitors still get the page of the deploy before."), "The new deploy is live, but a cache still serves its copy of the old page. Waiting helps only once that expires.",
		"Purge the page from the cache, and make that purge part of the deploy.")
	endsElsewhere = fault(report.Reachable, report.EndsElsewhere, otherPage, "The site sends this request to another page, as it does when a sign-in has expired.",
		"Renew the credentials that the check sends, or correct the redirect or --ends-at.")

	expectedUnread = doubt(report.Reachable, "expected-text-unread", checkCutShort, "The page is larger than 8 MiB, did not end in time or cannot be decoded, and the text may be in the part that was not read.",
		"Put the text in a header, or near the start of the HTML.")
	rateLimited = doubt(report.Reachable, "rate-limited", checkKeptOut, "A rate limit refused the request, also on a second try.",
		"Run the check again later, or exempt the user agent botscent-check from the limit.")
	botWall = doubt(report.Reachable, "bot-wall", checkKeptOut, "Bot protection answered in the page's place, which says nothing about the install.",
		"Let the user agent botscent-check through, or check a preview or the origin instead.")
	deploymentLogin = doubt(report.Reachable, "deployment-login", checkKeptOut, "The deployment is behind a login, which says nothing about the install.",
		"Pass the platform's bypass header with --header-env.")
)

// reachable: the other checks need the page itself, not an error or a wall.
func reachable(f facts) report.Finding {
	if f.Server.Failure != nil {
		return didNotStart(f.Server)
	}
	if !f.Own.Made() {
		return leftOut("no URL was given", "")
	}
	check := reachability(f)
	if f.Asked.Wait > 0 && !f.reached {
		check.Observed += fmt.Sprintf(", after waiting %s", f.Asked.Wait)
		// What the site's owner already does is no fix.
		check.Fix.Text = strings.Replace(check.Fix.Text, "--wait", "a longer --wait", 1)
	}
	return check
}

func reachability(f facts) report.Finding {
	if failure := f.Own.Failure; failure != nil {
		return unanswered(f, failure)
	}
	own := f.Own.Response
	answer := status(own)
	if len(own.Redirects) > 0 {
		answer += fmt.Sprintf(" at %s, after %s", probe.Display(own.URL), report.Plural(len(own.Redirects), "redirect"))
	}
	if f.pageRead && f.isElsewhere(f.Page.Document.URL) {
		return endsElsewhere.because("A script of the page sends the browser to another, as it does when a sign-in has expired.").
			seen("%s, but Chrome ends at %s, not at %s", status(own), probe.SentPath(f.Page.Document.URL), f.Asked.EndsAt)
	}
	if f.reached {
		return pass("%s", answer)
	}
	switch wall := own.Wall(); {
	case wall != nil && wall.Login:
		return deploymentLogin.fixedBy("%s", f.wayThrough(wall)).seen("%s asks for a login: %s", wall.Vendor, answer)
	case wall != nil:
		return botWall.fixedBy("%s", f.wayThrough(wall)).seen("a bot wall of %s answered: %s", wall.Vendor, answer)
	case own.Status >= http.StatusBadRequest:
		return statusProblem(f, own).seen("%s", answer)
	case f.endsElsewhere():
		return endsElsewhere.seen("%s, but it ends at %s, not at %s", status(own), probe.SentPath(f.landing()), f.Asked.EndsAt)
	case f.fresh != nil && f.fresh.Contains(f.Asked.Expect):
		return storedDeploy.seen("%s without %q%s, which the page has under an unused URL", answer, f.Asked.Expect, hitWords(own))
	case own.BodyCut:
		return expectedUnread.seen("%s, but no header contains %q, nor the part of the HTML that was read", answer, f.Asked.Expect)
	default:
		return wrongDeploy.seen("%s, but neither a header nor the HTML contains %q", answer, f.Asked.Expect)
	}
}

func statusProblem(f facts, own *probe.Response) Problem {
	sentTo := f.Asked.CredentialsFor
	refusal := unauthorized
	switch {
	case own.Status == http.StatusTooManyRequests:
		return rateLimited
	case own.Status == http.StatusNotFound || own.Status == http.StatusGone:
		return notFound
	case own.Status >= http.StatusInternalServerError:
		return serverError
	case own.Status == http.StatusForbidden:
		refusal = forbidden
	case own.Status != http.StatusUnauthorized:
		return badRequestCause(own)
	}
	switch sentTo {
	case "":
		return refusal
	case probe.OriginOf(own.URL):
		return refusal.because("The server did not accept the credentials that were sent.").
			fixedBy("Check the names and values in --header, --header-env or the URL.")
	default:
		return refusal.because("A redirect led to another origin, and credentials never follow it there.").
			fixedBy("Check %s directly, with the same credentials.", probe.Display(own.URL))
	}
}

// badRequestCause knows the faults of TLS that nginx, Apache and Go tell in a page, once the connection is made.
func badRequestCause(own *probe.Response) Problem {
	switch {
	case own.Contains("No required SSL certificate was sent"):
		wanted := failures[probe.ClientCertificateWanted].problem
		return clientError.because("%s", wanted.Cause).fixedBy("%s", wanted.Fix)
	case slices.ContainsFunc([]string{"plain HTTP request was sent to HTTPS port", "plain HTTP to an SSL-enabled", "HTTP request to an HTTPS server"}, own.Contains):
		return clientError.because("The port speaks TLS, and the request was plain http.").fixedBy("Use https:// in the URL, or in the proxy's address of its upstream.")
	default:
		return clientError
	}
}

func status(response *probe.Response) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", response.Status, http.StatusText(response.Status)))
}

// refusal words a visit that did not get the page.
func refusal(visit Visit) string {
	switch {
	case visit.Failure != nil:
		return failures[visit.Failure.Kind].words
	case visit.Response == nil:
		return "no answer"
	case visit.Response.Wall() != nil:
		return fmt.Sprintf("%s from a wall of %s", status(visit.Response), visit.Response.Wall().Vendor)
	default:
		return status(visit.Response)
	}
}

func notReached() report.Finding {
	return skipped("the page was not reached", "")
}
