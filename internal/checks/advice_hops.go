package checks

import (
	"cmp"
	"fmt"
	"slices"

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
	suspects = append(suspects, slices.DeleteFunc(f.hops(), stored.MissedBy)...)
	if at := slices.IndexFunc(suspects, func(h *hop.Hop) bool { return h.Honour != "" }); at >= 0 {
		return suspects[at]
	}
	return &hop.Hop{Advice: hop.Advice{Honour: "Make the cache in front of the site honour Cache-Control: no-store on HTML"}}
}

// cacheFix names the setting of the cache that served a stored entry.
func (f facts) cacheFix(stored *probe.Response) string {
	const otherwise = " Then purge the page. If the cache cannot be changed, turn the adapter's transport off."
	if f.decorated != nil && !f.decorated.NoStore() {
		return f.noStoreFix() + otherwise
	}
	fix := f.cacheBehind(stored).Honour + "."
	if header := f.overrideHeader(); header != "" {
		fix = fmt.Sprintf("Leave %s off responses that have an entry. %s", header, fix)
	}
	return fix + otherwise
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
		}
		if fix := byCode[p.Code]; fix != "" {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}
