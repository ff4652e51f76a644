package checks

import (
	"fmt"
	"net/http"
	"strings"

	"botscent/probe"
	"botscent/report"
)

var (
	noSuchHost = fault("dns-failed", "The host name does not resolve from this machine.",
		"Check the URL's spelling and the DNS record. A new record can take a while: --wait covers that.")
	connectionRefused = fault("connection-refused", "Nothing listens on that host and port.",
		"Start the server or correct the port. Right after a start or a deploy, --wait gives it time.")
	connectionReset = fault("connection-reset", "The server, or something in front of it, closed the connection without answering, twice.",
		"Look in the server's log for a crash, and check that the URL's scheme is the one that the port speaks.")
	requestTimeout = fault("request-timeout", "The server is overloaded or stuck, or a firewall drops the connection.",
		"Check that the site answers from this machine. If it is only slow, raise --timeout.")
	badCertificate = fault("tls-certificate", "The certificate is self-signed, has expired or is for another name.",
		"Install a valid certificate. For a self-signed one that you trust, add --insecure.")
	badHandshake = fault("tls-handshake", "The port does not speak TLS, or has no certificate for this name.",
		"Use http:// if the server is a plain one; otherwise check its TLS settings.")
	proxyFailed = fault("proxy-failed", "The proxy that HTTP_PROXY, HTTPS_PROXY or ALL_PROXY names is down, or refused the request.",
		"Correct the variable, or add the site's host to NO_PROXY.")
	notHTTP = fault("not-http", "The port speaks another protocol, or the server sent a malformed header.",
		"Check the URL's port and scheme, and the headers that the server writes.")
	headersTooLarge = fault("headers-too-large", "The response has more headers than a browser accepts.",
		"Find the header that grows, often Set-Cookie or Link, and shorten it.")
	redirectLoop = fault("redirect-loop", "Redirect rules send the request in a circle.",
		"Look for two rules that undo each other, such as http and https behind a proxy, www, or a trailing slash.")
	badRedirect = fault("redirect-invalid", "A redirect leads to something that is not an http or https URL.",
		"Correct the redirect, or check a URL that serves a page.")
	networkError = fault("network-error", "The network gave an error before the server answered.",
		"Check that this machine can reach the host, for example with curl.")

	unauthorized = fault("status-unauthorized", "The page asks for credentials.",
		"Pass them in the URL, as user:password@ before the host, or with --header-env Authorization=VARIABLE.")
	forbidden = fault("status-forbidden", "The server refuses this request, and shows no mark of a known bot wall.",
		"Check a public page, let the user agent botscent-check through, or pass the site's credentials with --header-env.")
	notFound = fault("status-not-found", "No page has this address, or the deploy is not live yet.",
		"Check the URL's path. Right after a deploy, --wait gives it time.")
	clientError = fault("status-client-error", "The server does not accept a plain navigation to this URL.",
		"Check a URL that a browser can open.")
	serverError = fault("status-server-error", "The application failed, or the proxy in front of it cannot reach it.",
		"Read the server's log. If the errors began with the install, look at the proxy or middleware first.")
	wrongDeploy = fault("expected-text-missing", "Another deploy still answers, or this one does not show the text.",
		"Make sure that the new deploy puts the text in a header or the HTML, and use --wait to give it time.")

	rateLimited = doubt("rate-limited", "A rate limit refused the request, also on a second try.",
		"Run the check again later, or exempt the user agent botscent-check from the limit.")
	botWall = doubt("bot-wall", "Bot protection answered in the page's place, which says nothing about the install.",
		"Let the user agent botscent-check through, or check a preview or the origin instead.")
	deploymentLogin = doubt("deployment-login", "The deployment is behind a login, which says nothing about the install.",
		"Pass the platform's bypass header with --header-env.")
)

// failures words each way of getting no answer.
var failures = map[probe.FailureKind]struct {
	problem *problem
	words   string
}{
	probe.NoSuchHost:      {&noSuchHost, "the host name does not resolve"},
	probe.Refused:         {&connectionRefused, "the connection was refused"},
	probe.Reset:           {&connectionReset, "the connection was closed without an answer"},
	probe.Timeout:         {&requestTimeout, "no answer in time"},
	probe.BadCertificate:  {&badCertificate, "the TLS certificate is not trusted"},
	probe.HandshakeFailed: {&badHandshake, "the TLS handshake failed"},
	probe.ProxyFailed:     {&proxyFailed, "the proxy gave no connection"},
	probe.NotHTTP:         {&notHTTP, "the answer is not valid HTTP"},
	probe.HeadersTooLarge: {&headersTooLarge, "the headers are larger than 256 KiB"},
	probe.RedirectLoop:    {&redirectLoop, "more than 20 redirects"},
	probe.BadRedirect:     {&badRedirect, "a redirect leaves http and https"},
	probe.NetworkError:    {&networkError, "a network error"},
}

// reachable: the other checks need the page itself, not an error or a wall.
func reachable(f facts) report.Finding {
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
	if f.reached {
		return pass("%s", answer)
	}
	switch wall := own.Wall(); {
	case wall != nil && wall.Login:
		return deploymentLogin.fixedBy("%s", f.wayThrough(wall)).seen("%s asks for a login: %s", wall.Vendor, answer)
	case wall != nil:
		return botWall.fixedBy("%s", f.wayThrough(wall)).seen("a bot wall of %s answered: %s", wall.Vendor, answer)
	case own.Status < http.StatusBadRequest:
		return wrongDeploy.seen("%s, but neither a header nor the HTML contains %q", answer, f.Asked.Expect)
	default:
		return statusProblem(f, own).seen("%s", answer)
	}
}

func unanswered(f facts, failure *probe.Failure) report.Finding {
	row := failures[failure.Kind]
	words := row.words
	if failure.Kind == probe.Timeout {
		words = fmt.Sprintf("no answer within %s", f.Asked.Timeout)
	}
	return withDetail(row.problem.seen("%s: %s", words, probe.Display(failure.URL)), failure.Reason)
}

func statusProblem(f facts, own *probe.Response) problem {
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
		return clientError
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

func status(response *probe.Response) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", response.Status, http.StatusText(response.Status)))
}

// refusal words a visit that did not get the page.
func refusal(visit probe.Visit) string {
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
