package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"botscent/internal/catalog"
	"botscent/internal/catalog/hop"
	"botscent/probe"
	"botscent/report"
)

// hops returns those that the answers or the project show.
func (f facts) hops() []*hop.Hop {
	names := f.stackNames()
	return slices.DeleteFunc(slices.Clone(hop.All()), func(h *hop.Hop) bool { return !slices.Contains(names, h.Name) })
}

// adviceOf returns the words of the first hop that has any.
func adviceOf(hops []*hop.Hop, words func(*hop.Hop) string) (first string) {
	for _, h := range hops {
		first = cmp.Or(first, words(h))
	}
	return first
}

// cacheBehind returns the cache that served a stored copy: the one that showed a hit, else one that
// showed no miss, else one without a name.
func (f facts) cacheBehind(stored *probe.Response) *hop.Hop {
	var suspects []*hop.Hop
	for _, sign := range stored.CacheSigns() {
		if sign.By != nil {
			builtOnIt := slices.DeleteFunc(f.hops(), func(h *hop.Hop) bool { return h.BuiltOn != sign.By.Name })
			suspects = append(append(suspects, builtOnIt...), sign.By)
		}
	}
	for _, sign := range stored.CacheSigns() {
		if own := catalog.CacheOf(sign.Header); own != nil {
			suspects = append(suspects, own)
		}
	}
	suspects = append(suspects, slices.DeleteFunc(f.hops(), func(h *hop.Hop) bool { return stored.MissedBy(h) || !h.MayHaveServed(stored.Header) })...)
	if at := slices.IndexFunc(suspects, func(h *hop.Hop) bool { return h.Honour != "" }); at >= 0 {
		return suspects[at]
	}
	nameless := &hop.Hop{Advice: hop.Advice{Honour: "Make the cache in front of the site honour Cache-Control: no-store on HTML"}}
	if !slices.ContainsFunc(stored.CacheSigns(), func(sign probe.CacheReport) bool { return sign.Header != "Age" }) {
		for _, h := range hop.All() {
			if h.Age == hop.OnlyAge && h.MayHaveServed(stored.Header) {
				nameless.Honour += ". " + h.Honour
			}
		}
	}
	return nameless
}

// cacheFix names the setting of the cache that served a stored entry.
func (f facts) cacheFix(stored *probe.Response) string {
	cache := f.cacheBehind(stored)
	fix := cache.Honour + "."
	switch header := f.overrideHeader(); {
	case f.decorated != nil && !f.decorated.NoStore():
		fix = f.noStoreFix()
	case f.mergedOnRevalidation():
		fix = cmp.Or(cache.NoRevalidation, "Keep the cache from sending If-Modified-Since and If-None-Match to the origin for HTML") + "."
	case header != "":
		fix = fmt.Sprintf("Leave %s off responses that have an entry. %s", header, fix)
	}
	if f.needsPurge() {
		fix += " Then purge the page" + strings.TrimSuffix(", by "+cache.Purge, ", by ") + "."
	}
	return fix + " If the cache cannot be changed, turn the adapter's transport off."
}

// requestFix says how to get these headers of a visitor to the origin.
func (f facts) requestFix(headers string) string {
	fix := "Have the proxy or CDN pass " + headers + " on to the origin unchanged."
	if setting := adviceOf(f.hops(), func(h *hop.Hop) string { return h.PassRequest }); setting != "" {
		fix += " " + setting + "."
	}
	return fix
}

// agentHider returns a hop that by default keeps an agent's headers from the origin, or nil.
func (f facts) agentHider() *hop.Hop {
	for _, h := range f.hops() {
		if h.HidesAgents {
			return h
		}
	}
	return nil
}

// hiddenAgentsFix is for a page that may send no-store of its own.
func (f facts) hiddenAgentsFix() string {
	if f.agentHider() == nil {
		return ""
	}
	return " If it does, the origin is not told who asks. " + f.requestFix(agentHeaders)
}

func (f facts) stripFix() string {
	return cmp.Or(adviceOf(f.hops(), func(h *hop.Hop) string { return h.PassTiming }), "Have the proxy or CDN in front of the site pass Server-Timing on") + "."
}

func (f facts) noStoreFix() string {
	if f.originDecorated() && !f.Origin.Response.NoStore() {
		return "The origin itself sends the entry without no-store: find the application's rule that sets Cache-Control on HTML, and let no-store through."
	}
	if setting := adviceOf(f.hops(), func(h *hop.Hop) string { return h.KeepNoStore }); setting != "" {
		return "Let the adapter's no-store through. " + setting + "; also check the application's own header rules."
	}
	return noStoreMissing.Fix
}

// wayThrough says how to get the check past a wall.
func (f facts) wayThrough(wall *hop.Wall) string {
	way := cmp.Or(wall.Bypass, "--header-env, with a secret header that a rule in "+wall.Vendor+" lets through")
	switch {
	case f.Asked.CredentialsFor != "":
		return "The headers that were sent did not open it. Check their names and values: it takes " + way + "."
	case wall.Login:
		return "Use " + way + "."
	default:
		return "Use " + way + "; or check a preview or the origin instead."
	}
}

// HopFixes returns the setting that mends the problem in each hop that has one.
func (p Problem) HopFixes() (fixes []string) {
	for _, h := range hop.All() {
		byCode := map[report.Code]string{
			cacheLeak.Code: h.Honour, personGotStored.Code: h.Honour, noStoreMissing.Code: h.KeepNoStore,
			entryStripped.Code: h.PassTiming, transportStripped.Code: h.PassTiming,
			agentHeadersDropped.Code: h.PassRequest, signatureDropped.Code: h.PassRequest,
		}
		if fix := byCode[p.Code]; fix != "" {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}
