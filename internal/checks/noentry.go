package checks

import (
	"slices"

	"botscent/internal/catalog"
	"botscent/probe"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
)

func noEntryCause(f facts, latest *probe.Response) Problem {
	if f.originDecorated() {
		return f.cachedProblem(latest)
	}
	if file, skips := f.skippingMatcher(); skips {
		return matcherSkips.because("The config.matcher in %s skips this page, so the server half never sees the request.", file).fixedBy("%s", f.matcherAdvice())
	}
	if cause, bypassed := f.bypass(true); bypassed {
		return cause
	}
	switch {
	case latest.HitInFront() && !f.Origin.GotPage():
		return f.cachedProblem(latest)
	case f.Origin.Made() && !f.Origin.GotPage():
		return originDead
	case f.Project != nil:
		return f.causeInProject()
	case f.Origin.GotPage():
		return noEntry.because("The origin writes no entry: the server half is not installed there, or its transport is off.").
			fixedBy("If it is installed and no shared cache stores the HTML, %s.", f.site.TurnOn())
	default:
		return noEntry.fixedBy("If it is installed and no shared cache stores the HTML, %s.%s", f.site.TurnOn(), f.nextEvidence())
	}
}

func (f facts) causeInProject() Problem {
	const ifWanted = "If the page should get the server's verdict and no shared cache stores the HTML, "
	if cause, unreached := f.unreachedAdapter(); unreached {
		return cause
	}
	adapter, imported := f.site.Adapter()
	if !imported {
		missing := noServerHalf
		if server, inspects := f.site.ServerImport(); inspects {
			missing = missing.because("%s uses botscent/server, which gives the application its verdicts and writes no entry. That is fine unless the page needs one.", server.File)
		}
		return missing.offering("To see agents that run no scripts, ", f.site.ServerHalf(), "")
	}
	if cause, bypassed := f.bypass(false); bypassed {
		return cause
	}
	switch use := adapter.Import; {
	case use.Transport == projectscan.TransportNever:
		return transportOff.because("%s turns the transport off. The application still gets its verdicts.", use.File).fixedBy("%s%s instead.", ifWanted, adapter.TurnOn)
	case use.Transport == projectscan.TransportTrue:
		return transportOff.because("%s sets the transport to true, which leaves it off.", use.File).fixedBy("%s%s instead.", ifWanted, adapter.TurnOn)
	case use.Transport == projectscan.TransportComputed:
		return noEntry.because("%s chooses the transport as it runs: it is off here, this version is not deployed, or a hop removes the entry.", use.File).
			fixedBy("Check the value that it gets in this deployment.%s", f.nextEvidence())
	case use.Transport == projectscan.TransportAlways:
		return noEntry.because("%s turns the transport on: this version is not deployed, or a hop removes the entry.", use.File).
			fixedBy("%s.%s", f.deployAdvice(), f.nextEvidence())
	case f.writesByDefault(adapter):
		return noEntry.because("The project imports %s, whose transport is on here by default: it is not deployed, or a hop removes the entry.", adapter.Name).
			fixedBy("%s.%s", f.deployAdvice(), f.nextEvidence())
	default:
		return transportOff.fixedBy("%s%s.%s", ifWanted, adapter.TurnOn, f.nextEvidence())
	}
}

// writesByDefault is false on this machine, where a platform's adapter runs in a development server.
func (f facts) writesByDefault(adapter catalog.Adapter) bool {
	return adapter.AlwaysOn || slices.Contains(f.stackNames(), adapter.OnAt) && !probe.IsLoopback(f.Own.Response.URL.Hostname())
}

// bypass takes the cause from a way in which the page is served without the adapter. One that looks cached comes before a cache's hit.
func (f facts) bypass(looksCached bool) (Problem, bool) {
	adapter, imported := f.site.Adapter()
	if !imported {
		return Problem{}, false
	}
	around := f.Project.PackageOf(adapter.Import.File).Bypass
	if around == nil || around.LooksCached != looksCached || around.Entry != "" && around.Entry != adapter.Name || around.Covers != nil && !around.Covers(f.pagePath()) {
		return Problem{}, false
	}
	cause := declarationOf(around.Code).because("%s", around.Cause).fixedBy("%s", around.Fix)
	if adapter.Import.Transport != projectscan.TransportAlways && !adapter.AlwaysOn && !slices.Contains(f.stackNames(), adapter.OnAt) {
		cause = cause.fixedBy("%s Then, if no shared cache stores the HTML, %s.", cause.Fix, adapter.TurnOn)
	}
	return cause, true
}

// unreachedAdapter takes the cause from a fault of the project that keeps its only adapter from running.
func (f facts) unreachedAdapter() (Problem, bool) {
	if _, cause, idle := f.idleAdapter(adapterUnreached); idle {
		return cause, true
	}
	proxies := f.Project.Proxies
	runs := func(found proxy.Finding) bool {
		return !slices.Contains([]proxy.State{proxy.NotLoaded, proxy.NotExported, proxy.WrapUnimported, proxy.WrapUncalled}, found.State)
	}
	if len(proxies) == 0 || slices.ContainsFunc(proxies, runs) {
		return Problem{}, false
	}
	finding, _ := f.proxyProblem(proxies[0])
	return adapterUnreached.because("%s. %s", finding.Observed, finding.Cause).fixedBy("%s", finding.Fix.Text).showing(finding.Fix.Blocks...), true
}
