package proxy

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/matcher"
)

// localeSegment is what Next.js puts before a source under i18n.
const localeSegment = `/:locale((?!_next/)[^/.]{1,})`

// Source is one pattern of a config.matcher.
type Source struct {
	Pattern string
	// OwnLocale is `locale: false`. Conditional means that `has` or `missing` narrows it.
	OwnLocale, Conditional bool
}

// Matcher is a config.matcher that could be evaluated. The zero value skips nothing.
type Matcher struct {
	routing  Routing
	patterns []matcher.Pattern
}

// NewMatcher compiles the sources as Next.js does.
func NewMatcher(routing Routing, sources ...Source) Matcher {
	m := Matcher{routing: routing}
	for _, source := range sources {
		pattern := source.Pattern
		if !strings.HasPrefix(pattern, "/") {
			return Matcher{}
		}
		if pattern == "/" {
			pattern = "{/index}?"
		}
		if routing.Localized && !source.OwnLocale {
			pattern = localeSegment + pattern
		}
		m.patterns = append(m.patterns, matcher.Compile(pattern))
	}
	return m
}

// Skips reports whether the proxy provably does not run for urlPath. A path outside the base path is another application's.
func (m Matcher) Skips(urlPath string) bool {
	inApp, ok := strings.CutPrefix(urlPath, m.routing.BasePath)
	if !ok || inApp != "" && inApp[0] != '/' || len(m.patterns) == 0 {
		return false
	}
	paths := m.routing.withLocale(inApp)
	// Next.js tries the path as it was sent, and decoded.
	for _, path := range paths {
		if decoded, err := url.PathUnescape(path); err == nil && decoded != path {
			paths = append(paths, decoded)
		}
		if encoded := (&url.URL{Path: path}).EscapedPath(); encoded != path {
			paths = append(paths, encoded)
		}
	}
	return !slices.ContainsFunc(m.patterns, func(pattern matcher.Pattern) bool { return !pattern.Skips(paths) })
}

// withLocale returns the forms in which the router may give a path to the matcher: one without a locale gets the default.
func (r Routing) withLocale(path string) []string {
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if !r.Localized || slices.ContainsFunc(r.Locales, func(locale string) bool { return strings.EqualFold(locale, first) }) {
		return []string{path}
	}
	if path == "/" && !r.TrailingSlash {
		path = ""
	}
	var paths []string
	for _, locale := range r.Locales {
		paths = append(paths, "/"+locale+path)
	}
	if paths == nil { // the locales are not known
		return []string{path, "/en" + path}
	}
	return paths
}

// readSources accepts literals only. The frameworks read the matcher without
// running the file, so they do not follow a name either.
func readSources(module *script.Module) (sources []Source, known bool) {
	exported := module.ExportedConst("config")
	config, ok := script.Ungroup(exported).(*js.ObjectExpr)
	if !ok {
		return nil, exported == nil
	}
	list, sure := script.Property(config, "matcher")
	if list == nil || !sure {
		return nil, sure
	}
	for _, element := range script.Elements(list) {
		var source Source
		if object, ok := element.(*js.ObjectExpr); ok {
			property := func(name string) js.IExpr { value, _ := script.Property(object, name); return value }
			element, sure = script.Property(object, "source")
			source = Source{OwnLocale: property("locale") != nil, Conditional: property("has") != nil || property("missing") != nil}
		}
		if source.Pattern, ok = script.String(element); !ok || !sure {
			return nil, false
		}
		sources = append(sources, source)
	}
	return sources, true
}

func readMatcher(module *script.Module, site Site) Matcher {
	if sources, known := readSources(module); known && site.BasePathKnown {
		return NewMatcher(site.Routing, sources...)
	}
	return Matcher{}
}

// maxExamples bounds the work for a matcher of many sources.
const maxExamples = 400

// matcherChange tries paths at the edges of both matchers.
func matcherChange(now, was *script.Module) (lost, gained []string) {
	after, afterKnown := readSources(now)
	before, beforeKnown := readSources(was)
	if !afterKnown || !beforeKnown || slices.Equal(after, before) {
		return nil, nil
	}
	var examples []string
	for _, source := range slices.Concat(before, after, []Source{{Pattern: "/:path*"}}) {
		examples = append(examples, matcher.Examples(source.Pattern)...)
	}
	reachAfter, reachBefore := reachOf(after), reachOf(before)
	for i, path := range examples[:min(len(examples), maxExamples)] {
		switch change := cmp.Compare(reachAfter(path), reachBefore(path)); {
		case slices.Index(examples, path) < i:
		case change < 0:
			lost = append(lost, path)
		case change > 0:
			gained = append(gained, path)
		}
	}
	return lost, gained
}

// reach is how many of a path's requests a proxy sees.
type reach int

const (
	noRequest reach = iota
	someRequests
	everyRequest
)

func reachOf(sources []Source) func(path string) reach {
	certain := slices.DeleteFunc(slices.Clone(sources), func(source Source) bool { return source.Conditional })
	possibly, certainly := NewMatcher(Routing{}, sources...), NewMatcher(Routing{}, certain...)
	return func(path string) reach {
		switch {
		case possibly.Skips(path):
			return noRequest
		case len(sources) > 0 && (len(certain) == 0 || certainly.Skips(path)):
			return someRequests
		default:
			return everyRequest
		}
	}
}
