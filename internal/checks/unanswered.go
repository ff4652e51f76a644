package checks

import (
	"fmt"

	"botscent/probe"
	"botscent/projectscan/proxy"
	"botscent/report"
)

var (
	noSuchHost = fault(report.Reachable, "dns-failed", noAnswer, "The host name does not resolve from this machine.",
		"Check the URL's spelling and the DNS record. A new record can take a while: --wait covers that.")
	connectionRefused = fault(report.Reachable, "connection-refused", noAnswer, "Nothing listens on that host and port.",
		"Start the server or correct the port. Right after a start or a deploy, --wait gives it time.")
	connectionReset = fault(report.Reachable, "connection-reset", noAnswer, "The server, or something in front of it, closed the connection without answering, twice.",
		"Look in the server's log for a crash, and check that the URL's scheme is the one that the port speaks.")
	requestTimeout = fault(report.Reachable, "request-timeout", noAnswer, "The server is overloaded or stuck, or a firewall drops the connection.",
		"Check that the site answers from this machine. If it is only slow, raise --timeout.")
	badCertificate = fault(report.Reachable, "tls-certificate", noAnswer, "The certificate may not be used for this site; the detail says why.",
		"Install a valid certificate. For a self-signed one that you trust, add --insecure.")
	badHandshake = fault(report.Reachable, "tls-handshake", noAnswer, "The server and the check share no cipher, or the server wants a client certificate or another host name.",
		"Read the server's TLS log, and check the URL's host.")
	proxyFailed = fault(report.Reachable, "proxy-failed", checkCutShort, "The proxy that HTTP_PROXY, HTTPS_PROXY or ALL_PROXY names is down, or refused the request.",
		"Correct the variable, or add the site's host to NO_PROXY.")
	notHTTP = fault(report.Reachable, "not-http", noAnswer, "The port speaks another protocol, or the server sent a malformed header.",
		"Check the URL's port and scheme, and the headers that the server writes.")
	headersTooLarge = fault(report.Reachable, "headers-too-large", noAnswer, "The response has more headers than a browser accepts.",
		"Find the header that grows, often Set-Cookie or Link, and shorten it.")
	redirectLoop = fault(report.Reachable, "redirect-loop", noPage, "Redirect rules send the request in a circle.",
		"Look for two rules that undo each other, such as http and https behind a proxy, www, or a trailing slash.")
	badRedirect = fault(report.Reachable, "redirect-invalid", noPage, "A redirect leads to something that is not an http or https URL.",
		"Correct the redirect, or check a URL that serves a page.")
	networkError = fault(report.Reachable, "network-error", noAnswer, "The network gave an error before the server answered.",
		"Check that this machine can reach the host, for example with curl.")

	chainIncomplete = doubt(report.Reachable, "tls-chain-incomplete", checkKeptOut,
		"The server does not send the intermediate certificate. Chrome fetches it, so people may see no fault, but most other clients and agents fail.",
		"Have the server send the whole chain, such as fullchain.pem in place of cert.pem. Until then, --insecure lets the check go on.")
	answerUnreadable = doubt(report.Reachable, "answer-unreadable", checkKeptOut,
		"The answer breaks a rule that browsers forgive and this check's HTTP client does not, so the page may work for people.",
		"Correct what the detail names: often a line break in a header's value or before the status line, or a Transfer-Encoding that a proxy repeats.")
)

const orInsecure = " To check it as it is, add --insecure."

// failures words each way of getting no answer.
var failures = map[probe.FailureKind]struct {
	problem Problem
	words   string
}{
	probe.NoSuchHost:      {noSuchHost, "the host name does not resolve"},
	probe.Refused:         {connectionRefused, "the connection was refused"},
	probe.Reset:           {connectionReset, "the connection was closed without an answer"},
	probe.Timeout:         {requestTimeout, "no answer in time"},
	probe.BadCertificate:  {badCertificate, "the TLS certificate is not trusted"},
	probe.HandshakeFailed: {badHandshake, "the TLS handshake failed"},
	probe.ProxyFailed:     {proxyFailed, "the proxy gave no connection"},
	probe.NotHTTP:         {notHTTP, "the answer is not valid HTTP"},
	probe.HeadersTooLarge: {headersTooLarge, "the headers are larger than 256 KiB"},
	probe.RedirectLoop:    {redirectLoop, "more than 20 redirects"},
	probe.BadRedirect:     {badRedirect, "a redirect leaves http and https"},
	probe.NetworkError:    {networkError, "a network error"},

	probe.Unreadable:          {answerUnreadable, "the answer could not be read"},
	probe.MissingIntermediate: {chainIncomplete, "the TLS certificate comes without its intermediate"},
	probe.SelfSigned:          {badCertificate.because("No authority vouches for the certificate."), "the TLS certificate is self-signed"},
	probe.CertificateExpired: {badCertificate.because("The certificate, or one of its chain, was not renewed in time.").
		fixedBy("Renew it, and reload the server." + orInsecure), "the TLS certificate has expired"},
	probe.CertificateNotYetValid: {badCertificate.because("This machine's clock is behind, or the certificate was issued for later.").
		fixedBy("Check this machine's date, then the certificate's." + orInsecure), "the TLS certificate is not valid yet"},
	probe.CertificateForAnotherName: {badCertificate.because("The certificate does not list this host among its subject alternative names.").
		fixedBy("Check the URL's host, or get a certificate that names it." + orInsecure), "the TLS certificate is for another name"},
	probe.UnknownAuthority: {badCertificate.because("The issuer is a private authority that this machine does not know, or the chain lacks an intermediate.").
		fixedBy("Name the authority's certificate in SSL_CERT_FILE, or have the server send its whole chain." + orInsecure), "the TLS certificate's issuer is not trusted"},
	probe.NoTLS:  {badHandshake.because("The port does not speak TLS.").fixedBy("Use http:// in the URL, or the port that serves https."), "the TLS handshake failed"},
	probe.OldTLS: {badHandshake.because("The server offers only TLS 1.0 or 1.1, which browsers refuse too.").fixedBy("Turn on TLS 1.2 or 1.3."), "the TLS handshake failed"},
	probe.ClientCertificateWanted: {badHandshake.because("The server asks for a client certificate, and the check has none.").
		fixedBy("Check an address that needs none, such as the public one in front of this origin."), "the TLS handshake failed"},
	probe.NameUnknownToTLS: {badHandshake.because("The server has no certificate for this host name.").
		fixedBy("Check the URL's host, and add that name to the server or the CDN."), "the TLS handshake failed"},
}

func unanswered(f facts, failure *probe.Failure) report.Finding {
	row := failures[failure.Kind]
	words := row.words
	if failure.Kind == probe.Timeout {
		words = fmt.Sprintf("no answer within %s", f.Asked.Timeout)
	}
	if file := f.changedProxy(); failure.Kind == probe.RedirectLoop && file != "" {
		row.problem = row.problem.because("%s has just changed. A guard that now also runs on its own sign-in page sends every request in a circle.", file).
			fixedBy("Compare %s and its config.matcher with the old version, and keep the sign-in page out of the guard. If that is not it: %s", file, redirectLoop.Fix)
	}
	return withDetail(row.problem.seen("%s: %s", words, probe.Display(failure.URL)), failure.Reason)
}

// changedProxy returns a proxy with code of its own that differs from the base, or "".
func (f facts) changedProxy() string {
	if f.Project != nil {
		for _, found := range f.Project.Proxies {
			switch found.State {
			case proxy.Wrapped, proxy.StillWraps, proxy.Composed, proxy.WrapsOther, proxy.OtherEntry:
				return found.File
			default:
			}
		}
	}
	return ""
}
