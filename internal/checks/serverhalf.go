package checks

import (
	"cmp"
	"slices"
	"strings"

	"botscent/internal/catalog"
	"botscent/probe"
	"botscent/report"
)

const (
	signatureHeaders = "Signature, Signature-Input and Signature-Agent"
	agentHeaders     = "User-Agent, Sec-Fetch-Dest, " + signatureHeaders
	hopIsAgent       = "A hop sends the origin a User-Agent of its own, which is an HTTP client's, so the server half takes every visitor for that agent."
	purgeAndRetry    = "Purge the page from the cache, then run the check before anyone else visits it."
)

var (
	namesAnother = fault(report.ServerHalf, "entry-names-another", effect(report.AtHop, "Agents are reported under another name than their own."),
		"A cache replays the entry of another agent's visit, or a hop replaces the User-Agent header.",
		"Make every cache honour no-store and purge the page; have proxies pass User-Agent on unchanged.")
	unreadableEntry = fault(report.ServerHalf, "entry-unreadable", verdictDropped,
		"Something other than a current adapter writes the botscent metric, or a hop rewrites Server-Timing.",
		"Remove any hand-written botscent metric, update the library, and have proxies pass Server-Timing on unchanged.")
	entryStripped = fault(report.ServerHalf, report.EntryStripped, verdictLost,
		"A hop between the origin and the public URL removes Server-Timing.",
		"Have the proxy or CDN pass Server-Timing on.")

	agentHeadersDropped = fault(report.ServerHalf, "agent-headers-dropped",
		effect(report.AtHop, "The server never learns who is asking, so it takes every agent for a person. People are not affected."),
		"A hop sends the origin a User-Agent of its own, and not the visitor's.",
		"Have the proxy or CDN pass "+agentHeaders+" on to the origin unchanged.")
	signatureDropped = fault(report.ServerHalf, "signature-headers-dropped",
		effect(report.AtHop, "Agents that drive an ordinary browser and only sign their requests are taken for people. People are not affected."),
		"A hop keeps the Web Bot Auth signature of a request from the origin.",
		"Have the proxy or CDN pass "+signatureHeaders+" on to the origin unchanged.")
	matcherSkips = doubt(report.ServerHalf, "no-entry-matcher", serverIdle,
		"The proxy's config.matcher skips this page, so the server half never sees the request.",
		widenMatcher)
	adapterUnreached = doubt(report.ServerHalf, "no-entry-adapter-not-run", serverIdle,
		"The project has the adapter, but this page's requests do not pass through it.",
		"Fix what adapters reports.")
	_ = remark(report.ServerHalf, catalog.Prerendered, serverIdle,
		"The framework builds this page ahead, and no adapter runs for a prerendered page.",
		"Nothing, if the page half is enough here. For an entry, have the page rendered on request, or put botscent/vercel or botscent/workers in front.")
	_ = remark(report.ServerHalf, catalog.StaticAssets, serverIdle,
		"The platform answers this page from its static files, before the code with the adapter runs.",
		"Nothing, if the page half is enough here. For an entry, have that code run first for the page.")
	cacheAnswered = doubt(report.ServerHalf, "no-entry-cached", serverUnseen,
		"A shared cache answered with a stored copy, so the request may never have reached the server half.",
		purgeAndRetry)
	originDead = doubt(report.ServerHalf, "no-entry-origin-unreachable", serverUnseen,
		"The origin gave no page, so a hop that removes the entry cannot be told from a transport that is off.",
		"Correct --origin, or run the check from where the origin can be reached.")
	transportOff = doubt(report.ServerHalf, "no-entry-transport-off", serverUnseen,
		"The transport is off, which is the default where a cache may sit in front, or the adapter is not deployed. The application still gets its verdicts.",
		"If the page should get the server's verdict and no shared cache stores the HTML, turn the transport on.")
	noServerHalf = doubt(report.ServerHalf, "no-entry-not-installed", serverIdle,
		"The project imports no server adapter that writes an entry. That is fine for a site with the page half alone.",
		"To see agents that run no scripts, add the server half.")
	noEntry = doubt(report.ServerHalf, "no-entry", serverUnseen,
		"The server half is not installed, its transport is off, or a cache or a hop kept the entry back.",
		"If it is installed and no shared cache stores the HTML, turn its transport on.")
)

// serverHalf: only a working server half can name the check in its answer.
func serverHalf(f facts) report.Finding {
	switch {
	case !f.reached:
		return notReached()
	case f.decorated == nil:
		return f.withServerLog(withoutEntry(f))
	}
	entries := f.decorated.Timing().Entries
	if slices.ContainsFunc(entries, func(e probe.Entry) bool { return e.Name == probe.AgentName }) {
		if f.dropsSignatures() {
			return signatureDropped.fixedBy("%s", f.requestFix(signatureHeaders)).seen("the origin's entry names the signer of a signed request, and the public URL's does not")
		}
		return pass("the entry names %s%s", probe.AgentName, f.via(f.decorated))
	}
	other := slices.IndexFunc(entries, probe.Entry.WellFormed)
	if other < 0 {
		return unreadableEntry.seen("the entry %s%s", entries[0].Flaw, f.via(f.decorated))
	}
	wrong := namesAnother
	switch {
	case f.replayed(f.decorated):
		wrong = wrong.because("A cache replays the entry of another agent's visit.").fixedBy("%s", f.cacheFix(f.decorated))
	case f.Visits.Has(ByPerson, GotEntry):
		wrong = wrong.because(hopIsAgent).fixedBy("%s", f.requestFix("User-Agent"))
	}
	return wrong.seen("the entry names %s, not %s%s", agent(entries[other]), probe.AgentName, f.via(f.decorated))
}

// dropsSignatures holds only against a public entry that was made for the signed request.
func (f facts) dropsSignatures() bool {
	isSigned := func(v Visit) bool { return v.Signed && GotEntry(v) && v.Response.Timing().Entries[0].WellFormed() }
	namesSigner := func(v Visit) bool {
		return slices.ContainsFunc(v.Response.Timing().Entries[0].Reasons, func(reason string) bool { return strings.HasPrefix(reason, "signer.") })
	}
	public := f.Visits.First(isSigned, ToUnused)
	return f.Visits.Has(isSigned, ToOrigin, namesSigner) && public.Made() && !namesSigner(public) && f.isNew(public.Response)
}

func agent(entry probe.Entry) string {
	if entry.Name == "" {
		return "an unnamed agent"
	}
	return entry.Name
}

// withoutEntry tries the causes from the best proved to the least.
func withoutEntry(f facts) report.Finding {
	latest := cmp.Or(f.fresh, f.Own.Response)
	switch {
	case f.fresh == nil && !ByCheck(f.Own):
		return f.agentUnserved()
	case f.fresh == nil || !f.originDecorated():
	case f.fresh.Stripped() && !f.hitBeforeAdapter(f.fresh):
		return entryStripped.fixedBy("%s%s", f.stripFix(), f.hiddenAgentsFix()).seen("the origin sends an entry; the public URL has its no-store but not the entry%s", f.via(latest))
	case f.fresh.Missed():
		return agentHeadersDropped.fixedBy("%s", f.requestFix(agentHeaders)).
			seen("the origin sends an entry; the public URL reports a miss, and has neither the entry nor its no-store%s", f.via(latest))
	}
	observed := "no entry in the response"
	switch {
	case f.originDecorated():
		observed += ", though the origin sends one"
	case f.Origin.GotPage():
		observed += ", nor in the origin's"
	case f.Origin.Made():
		observed += "; --origin gave no page: " + refusal(f.Origin)
	}
	cause := noEntryCause(f, latest)
	if f.hitBeforeAdapter(latest) && cause.Code == noEntry.Code {
		cause = f.cachedProblem(latest)
	}
	if hider := f.agentHider(); hider != nil && !f.Origin.GotPage() && (cause.Code == noEntry.Code || cause.Code == cacheAnswered.Code) {
		cause = cause.because("By default %s keeps the visitor's User-Agent from the origin, so the server half sees no agent. Otherwise: %s", hider.Name, cause.Cause).
			fixedBy("%s %s", f.requestFix(agentHeaders), cause.Fix)
	}
	line := cause.seen("%s%s", observed, hitWords(latest))
	if line.Code == cacheAnswered.Code {
		return f.leftOutByNoDeep(line)
	}
	return line
}

// agentUnserved is for a page that a person got, and the check under an unused URL did not.
func (f facts) agentUnserved() report.Finding {
	const checkAlone = "Check this page alone with botscent check, which also asks for the page itself as an agent."
	switch first := f.Visits.First(ByCheck, ToUnused); {
	case !first.Made():
		return cacheAnswered.because("A cache here leaves the query out of its key, so a request as an agent could have put an entry into the page.").
			fixedBy(checkAlone).seen("the page was not asked for as an agent")
	case f.queryRedirected():
		return noEntry.because("The site redirects an unknown query away, and following that as an agent could put an entry into the page.").
			fixedBy(checkAlone).seen("a redirect dropped the unused query")
	default:
		return noEntry.because("The site refuses the check's user agent, or a query that it does not know.").
			fixedBy("Let the user agent botscent-check and its query parameter through.").seen("the check's own request did not get the page: %s", refusal(first))
	}
}

func hitWords(response *probe.Response) string {
	if signs := response.CacheSigns(); len(signs) > 0 {
		return " (" + signs[0].String() + ")"
	}
	return ""
}

func (f facts) cachedProblem(latest *probe.Response) Problem {
	cached := cacheAnswered
	switch {
	case latest.Stripped():
		cached = cached.because("A hop removed the entry, or a cache that shows no sign of a hit stored a page that sends no-store of its own.")
	case !latest.Hit():
		cached = cached.because("The response has neither the entry nor its no-store, so a cache that shows no sign of a hit most likely answered.")
	}
	return cached
}

// nextEvidence names the flag, if it was not used yet, that could tell the causes apart.
func (f facts) nextEvidence() string {
	if f.Origin.Made() {
		return ""
	}
	return " If it is on, --origin shows a hop that removes the entry."
}
