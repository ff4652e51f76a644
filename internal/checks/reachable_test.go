package checks

import (
	"time"

	"botscent/internal/run/devserver"
	"botscent/probe"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
	"botscent/report"
)

func redirectedTo(url string, visit probe.Visit) probe.Visit {
	visit.Response.Redirects = []*probe.Response{answer(308, "Location: "+url).Response}
	visit.Response.URL = address(url)
	return visit
}

func asked(apply func(*Asked)) change { return func(o *scene) { apply(&o.Asked) } }

func chromeAt(path string) change {
	return func(o *scene) { o.Page.Document.URL = address("https://shop.example" + path) }
}

func badRequest(title string) probe.Visit {
	visit := answer(400)
	visit.Response.Body = []byte("<title>" + title + "</title>")
	return visit
}

func unstarted(failure devserver.Failure) Observations {
	return Observations{Server: StartedServer{URL: address("http://localhost/"), Wait: time.Minute, Failure: &failure}}
}

func logged(namedCheck bool) change {
	return func(o *scene) {
		o.Server = StartedServer{URL: address("https://shop.example/"), NamedCheck: namedCheck}
	}
}

func reachableCases() []ruleCase {
	const id = report.Reachable
	withCredentials := asked(func(a *Asked) { a.CredentialsFor = "https://shop.example:443" })
	cases := []ruleCase{
		{"a command that fails", report.Reachable, unstarted(devserver.Failure{Ended: true, ExitCode: 3}), report.Fail, "server-did-not-start", "exit code 3"},
		{"a command that only builds", report.Reachable, unstarted(devserver.Failure{Ended: true}), report.Fail, "server-did-not-start", "ends by serving"},
		{"a server that never listens", report.Reachable, unstarted(devserver.Failure{}), report.Fail, "server-did-not-start", "longer --wait"},
		{"a server on another port", report.Reachable, unstarted(devserver.Failure{Ports: []uint16{3001}}), report.Fail, "server-did-not-start", "port 3001"},
		{"a verdict in the log", report.ServerHalf, healthy(own(served()), logged(true)), report.Pass, "", "the server's log shows"},
		{"a silent log", report.ServerHalf, healthy(own(served()), logged(false)), report.Unknown, "no-entry", "no verdict for this page"},
		{"a log gives no entry to judge", report.Entry, healthy(own(served()), logged(true)), report.Skipped, "", ""},
		{"a page", id, healthy(), report.Pass, "", "200 OK"},
		{"a redirect", id, healthy(own(redirectedTo("https://www.shop.example/en?session=1", served()))), report.Pass, "", "at https://www.shop.example/en, after 1 redirect"},
		{"401", id, healthy(own(answer(401))), report.Fail, "status-unauthorized", "--header-env"},
		{"401 to credentials", id, healthy(own(answer(401)), withCredentials), report.Fail, "status-unauthorized", "did not accept"},
		{"401 after leaving the origin", id, healthy(own(redirectedTo("https://www.shop.example/", answer(401))), withCredentials), report.Fail, "status-unauthorized", "Check https://www.shop.example/ directly"},
		{"403 behind a CDN", id, healthy(own(answer(403, "Cf-Ray: 1"))), report.Fail, "status-forbidden", "403"},
		{"404", id, healthy(own(answer(404))), report.Fail, "status-not-found", "--wait"},
		{"404 after waiting", id, healthy(own(answer(404)), asked(func(a *Asked) { a.Wait = time.Minute })), report.Fail, "status-not-found", "a longer --wait"},
		{"405", id, healthy(own(answer(405))), report.Fail, "status-client-error", "405"},
		{"503", id, healthy(own(answer(503))), report.Fail, "status-server-error", "503"},
		{"429", id, healthy(own(answer(429))), report.Unknown, "rate-limited", "429"},
		{"a wall below 400", id, healthy(own(answer(202, "X-Amzn-Waf-Action: challenge"))), report.Unknown, "bot-wall", "AWS WAF"},
		{"a wall in spite of headers", id, healthy(own(answer(403, "Cf-Mitigated: challenge")), withCredentials), report.Unknown, "bot-wall", "did not open it"},
		{"Vercel's login", id, healthy(own(answer(302, "Location: https://vercel.example/sso-api?x"))), report.Unknown, "deployment-login", "x-vercel-protection-bypass"},
		{"Cloudflare's login", id, healthy(own(answer(302, "Location: https://team.cloudflareaccess.com/"))), report.Unknown, "deployment-login", "CF-Access-Client-Id"},
		{"the expected text", id, healthy(asked(func(a *Asked) { a.Expect = "Shop" })), report.Pass, "", "200"},
		{"a copy that was not purged", id, healthy(func(o *scene) {
			o.Asked.Expect, o.Rehearsal = "c0ffee", Visits{made(AsCheck, AtUnused, served("X-Build: c0ffee"))}
		}), report.Fail, "expected-text-cached", "Purge"},
		{"a page that was cut", id, healthy(func(o *scene) { o.Asked.Expect, o.Own.Response.BodyCut = "c0ffee", true }), report.Unknown, "expected-text-unread", "8 MiB"},
		{"ends at the path", id, healthy(own(redirectedTo("https://shop.example/en/", served())), chromeAt("/en/"), asked(func(a *Asked) { a.EndsAt = "/en" })), report.Pass, "", "200"},
		{"a refresh leads elsewhere", id, healthy(own(served("Refresh: 0;url=/login")), asked(func(a *Asked) { a.EndsAt = "/" })), report.Fail, "ends-elsewhere", "ends at /login"},
		{"a script leads elsewhere", id, healthy(chromeAt("/login"), asked(func(a *Asked) { a.EndsAt = "/" })), report.Fail, "ends-elsewhere", "Chrome ends at /login"},
		{"a refresh leads to the path", id, healthy(own(served("Refresh: 0;url=/en")), chromeAt("/en/"), asked(func(a *Asked) { a.EndsAt = "/en" })), report.Pass, "", "200"},
		{"no client certificate", id, healthy(own(badRequest("400 No required SSL certificate was sent"))), report.Fail, "status-client-error", "client certificate"},
		{"http to the https port", id, healthy(own(badRequest("The plain HTTP request was sent to HTTPS port"))), report.Fail, "status-client-error", "Use https://"},
		{"ends elsewhere", id, healthy(own(redirectedTo("https://shop.example/login", served())), asked(func(a *Asked) { a.EndsAt = "/account" })), report.Fail, "ends-elsewhere", "/login"},
		{"a loop after the wrap", id, healthy(own(failed(probe.RedirectLoop)), project(projectscan.Result{Proxies: []proxy.Finding{{State: proxy.Wrapped, File: "proxy.ts"}}})), report.Fail, "redirect-loop", "proxy.ts has just changed"},
		{"no intermediate", id, healthy(own(failed(probe.MissingIntermediate))), report.Unknown, "tls-chain-incomplete", "fullchain.pem"},
		{"expired", id, healthy(own(failed(probe.CertificateExpired))), report.Fail, "tls-certificate", "Renew"},
		{"forgiven by browsers", id, healthy(own(failed(probe.Unreadable))), report.Unknown, "answer-unreadable", "Transfer-Encoding"},
		{"the old deploy", id, healthy(asked(func(a *Asked) { a.Expect = "c0ffee" })), report.Fail, "expected-text-missing", "c0ffee"},
	}
	for kind, code := range map[probe.FailureKind]report.Code{
		probe.NoSuchHost: "dns-failed", probe.Refused: "connection-refused", probe.Reset: "connection-reset", probe.Timeout: "request-timeout",
		probe.BadCertificate: "tls-certificate", probe.HandshakeFailed: "tls-handshake", probe.ProxyFailed: "proxy-failed", probe.NotHTTP: "not-http",
		probe.HeadersTooLarge: "headers-too-large", probe.RedirectLoop: "redirect-loop", probe.BadRedirect: "redirect-invalid", probe.NetworkError: "network-error",
	} {
		cases = append(cases, ruleCase{string(code), id, healthy(own(failed(kind))), report.Fail, code, "https://shop.example/"})
	}
	// An error page is evidence of nothing, even when it carries an entry and a platform's header.
	errorPage := healthy(own(answer(500, ownEntry(), noStoreLine, "Server: nginx")))
	for _, dependent := range report.IDs()[1:12] {
		cases = append(cases, ruleCase{"not reached", dependent, errorPage, report.Skipped, "", "not reached"})
	}
	return append(cases, ruleCase{"not reached", report.Stack, errorPage, report.Unknown, "stack-not-seen", "not reached"})
}
