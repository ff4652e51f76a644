package checks

import (
	"botscent/internal/catalog"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
	"botscent/report"
)

// proxied is a Next.js project whose proxy.ts had the handler guard at HEAD.
func proxied(state proxy.State) projectscan.Result {
	shape := proxy.Shape{Export: "proxy", Handler: "guard"}
	return projectscan.Result{
		Base:    projectscan.Base{Revision: "HEAD", History: projectscan.Committed},
		Imports: []projectscan.Import{{Entry: "botscent/next", File: "proxy.ts", Line: 1}},
		Proxies: []proxy.Finding{{
			State: state, File: "proxy.ts", Line: 4, Entry: "botscent/next", Shape: shape, Reason: "the reason",
			Old: proxy.Old{File: "proxy.ts", Here: "proxy.ts", Object: "HEAD:proxy.ts", Shape: shape},
		}},
	}
}

// gapped is a project with both halves, whose matcher skips the home page.
func gapped() projectscan.Result {
	result := proxied(proxy.Wrapped)
	result.Imports = append(result.Imports, projectscan.Import{Entry: "botscent/auto", File: "instrumentation-client.ts", Line: 1})
	result.Proxies[0].Matcher = proxy.NewMatcher(proxy.Routing{}, proxy.Source{Pattern: "/admin"})
	return result
}

func withProxy(state proxy.State, edits ...func(*projectscan.Result)) Observations {
	result := proxied(state)
	for _, edit := range edits {
		edit(&result)
	}
	return healthy(project(result))
}

func adaptersCases() []ruleCase {
	type result = projectscan.Result
	big := []projectscan.FileProblem{{File: "gen.js", Reason: "too large to parse"}, {File: "more.js"}}
	broken := func(r *result) {
		r.BrokenManifests = []projectscan.FileProblem{{File: "package.json", Line: 3, Column: 7, Reason: "a comma"}}
	}
	matcher := func(source string) func(*result) {
		return func(r *result) {
			r.Proxies[0].Matcher = proxy.NewMatcher(proxy.Routing{}, proxy.Source{Pattern: source})
		}
	}
	history := func(history projectscan.History) func(*result) { return func(r *result) { r.Base.History = history } }
	noImports := func(r *result) { r.Imports = nil }
	secondReplaced := func(r *result) {
		r.Proxies = append(r.Proxies, proxy.Finding{State: proxy.Replaced, File: "apps/b/proxy.ts"})
	}
	manyEntries := func(r *result) {
		for _, entry := range []string{"botscent/next", "botscent/auto", "botscent/react", "botscent/server", "botscent"} {
			r.Imports = append(r.Imports, projectscan.Import{Entry: entry, File: "z.ts", Line: 2})
		}
	}
	misused := func(found projectscan.Misuse) func(*result) {
		return func(r *result) {
			found.Observed = "proxy.ts imports it"
			r.Packages = []projectscan.Package{{Dir: ".", Layout: projectscan.Layout{Misuses: []projectscan.Misuse{found}}}}
		}
	}
	undeclared := func(incidental bool) func(*result) {
		return func(r *result) {
			r.Undeclared = []projectscan.UndeclaredImport{{Import: r.Imports[0], Incidental: incidental}}
		}
	}
	untraced := func(reason error) func(*result) {
		return func(r *result) { r.Untraced = []projectscan.UntracedFile{{File: "proxy.ts", Reason: reason}} }
	}
	hook := func(r *result) {
		r.Hooks = []projectscan.OverwrittenHook{{File: "hook.ts", Old: proxy.Old{Here: "hook.ts", Object: "abc:hook.ts"}, Install: "def"}}
	}
	const id = report.Adapters
	return []ruleCase{
		{"outside a project", id, healthy(), report.Skipped, "", "--project"},
		{"an import", id, healthy(importing("botscent/auto")), report.Pass, "", "botscent/auto (app.ts:1)"},
		{"many entries", id, withProxy(proxy.New, manyEntries), report.Pass, "", "botscent/react (z.ts:2), and 2 more"},
		{"no import", id, healthy(project(result{})), report.Fail, "no-import", "botscent/express"},
		{"only a test imports it", id, healthy(project(result{Imports: []projectscan.Import{{Entry: "botscent", File: "a.test.ts"}}})), report.Fail, "no-import", "only tests"},
		{"no import in what was read", id, healthy(project(result{TooLarge: big})), report.Unknown, "imports-unread", "gen.js"},
		{"large files are counted", id, withProxy(proxy.New, func(r *result) { r.TooLarge = big }), report.Pass, "", "2 files too large to parse"},
		{"interrupted", id, healthy(project(result{Interrupted: true})), report.Unknown, "scan-interrupted", "not read"},
		{"broken manifest", id, withProxy(proxy.New, broken), report.Unknown, "manifest-broken", "package.json:3:7"},
		{"a fault goes before a broken manifest", id, withProxy(proxy.Replaced, broken), report.Fail, "proxy-replaced", "package.json:3:7"},
		{"a fault goes before another package's doubt", id, withProxy(proxy.Composed, secondReplaced), report.Fail, "proxy-replaced", "apps/b/proxy.ts"},
		{"new", id, withProxy(proxy.New), report.Pass, "", "proxy.ts is new"},
		{"unchanged", id, withProxy(proxy.Unchanged), report.Pass, "", "unchanged since HEAD"},
		{"wrapped", id, withProxy(proxy.Wrapped), report.Pass, "", "wraps the handler"},
		{"wrapped in an ignored file", id, withProxy(proxy.Wrapped, noImports), report.Pass, "", "wraps the handler"},
		{"still wrapped", id, withProxy(proxy.StillWraps), report.Pass, "", "edited since HEAD"},
		{"no repository", id, withProxy(proxy.NotCompared, history(projectscan.NoRepository)), report.Pass, "", "not compared with anything: no git"},
		{"no commit", id, withProxy(proxy.NotCompared, history(projectscan.NoCommit)), report.Pass, "", "no commit yet"},
		{"no repository and no proxy", id, healthy(importing("botscent/auto")), report.Pass, "", "nothing was compared: no git repository"},
		{"another entry", id, withProxy(proxy.OtherEntry), report.Unknown, "proxy-other-entry", "git show HEAD:proxy.ts"},
		{"a base that cannot be parsed", id, withProxy(proxy.BaseUnparsed), report.Unknown, "base-unparsed", "--base"},
		{"replaced", id, withProxy(proxy.Replaced), report.Fail, "proxy-replaced", "proxy.ts:4 was replaced"},
		{"composed", id, withProxy(proxy.Composed), report.Unknown, "proxy-composed", "withBotscent(guard)"},
		{"wraps another", id, withProxy(proxy.WrapsOther), report.Unknown, "proxy-wraps-other", "git show HEAD:proxy.ts"},
		{"removed", id, withProxy(proxy.Removed), report.Unknown, "proxy-botscent-removed", "no longer"},
		{"removed with the last import", id, withProxy(proxy.Removed, noImports), report.Fail, "no-import", "no longer"},
		{"not exported", id, withProxy(proxy.NotExported), report.Unknown, "proxy-wrap-not-run", "export const proxy ="},
		{"not loaded", id, withProxy(proxy.NotLoaded), report.Unknown, "proxy-not-loaded", "the reason"},
		{"ambiguous", id, withProxy(proxy.Ambiguous), report.Unknown, "proxy-ambiguous", "the reason"},
		{"deleted", id, withProxy(proxy.Deleted), report.Unknown, "proxy-deleted", "git show HEAD:proxy.ts"},
		{"unreadable", id, withProxy(proxy.Unreadable), report.Unknown, "proxy-unreadable", "proxy.ts:4 cannot be read (the reason)"},
		{"unreadable, so it may hold the import", id, withProxy(proxy.Unreadable, noImports), report.Unknown, "proxy-unreadable", "proxy.ts"},
		{"history unreadable", id, withProxy(proxy.HistoryUnread), report.Unknown, "history-unreadable", "the reason"},
		{"traced", id, withProxy(proxy.Replaced, func(r *result) { r.Proxies[0].Install = "abc1234" }), report.Fail, "proxy-replaced", "until commit abc1234"},
		{"too shallow to trace", id, withProxy(proxy.Unchanged, untraced(projectscan.ErrShallow)), report.Unknown, "history-shallow", "git fetch --unshallow"},
		{"a partial clone", id, withProxy(proxy.Unchanged, untraced(projectscan.ErrPartial)), report.Unknown, "history-shallow", "--refetch"},
		{"damage on the way to the install", id, withProxy(proxy.Unchanged, untraced(projectscan.ErrHistoryForbidden)), report.Unknown, "history-unreadable", "--base HEAD"},
		{"narrowed", id, withProxy(proxy.Wrapped, func(r *result) { r.Proxies[0].Lost = []string{"/admin"} }), report.Unknown, "proxy-matcher-narrowed", "/admin"},
		{"widened", id, withProxy(proxy.Wrapped, func(r *result) { r.Proxies[0].Gained = []string{"/"} }), report.Unknown, "proxy-matcher-widened", "public pages"},
		{"wrapper not imported", id, withProxy(proxy.WrapUnimported), report.Fail, "proxy-wrap-unimported", "import { withBotscent }"},
		{"wrapper not called", id, withProxy(proxy.WrapUncalled), report.Fail, "proxy-wrap-uncalled", "withBotscent()"},
		{"wraps nothing", id, withProxy(proxy.WrapsNothing), report.Fail, "proxy-wraps-undefined", "git show"},
		{"CommonJS", id, withProxy(proxy.CommonJS), report.Unknown, "proxy-commonjs", "import and export"},
		{"hook", id, withProxy(proxy.New, hook), report.Unknown, "hook-overwritten", "git show abc:hook.ts"},
		{"no such entry", id, withProxy(proxy.New, misused(projectscan.Misuse{Code: catalog.ImportUnresolved, Steps: []catalog.Step{catalog.Manual("write botscent/next in it")}})), report.Fail, "import-unresolved", "Write botscent/next in"},
		{"a wrap around the object", id, withProxy(proxy.New, misused(projectscan.Misuse{Code: catalog.WrapMisplaced})), report.Fail, "wrap-misplaced", "fetch: withBotscent"},
		{"no such export", id, withProxy(proxy.New, misused(projectscan.Misuse{Code: catalog.ExportMissing, Cause: "It has only proxy."})), report.Fail, "export-missing", "only proxy"},
		{"off means on", id, withProxy(proxy.New, misused(projectscan.Misuse{Code: catalog.TransportValue})), report.Fail, "transport-value", "False in Python"},
		{"inspect is not awaited", id, withProxy(proxy.New, misused(projectscan.Misuse{Code: catalog.InspectNotAwaited})), report.Fail, "inspect-not-awaited", "promise"},
		{"inspect gets the headers", id, withProxy(proxy.New, misused(projectscan.Misuse{Code: catalog.InspectNoRequest})), report.Fail, "inspect-no-request", "says human"},
		{"no dependency", id, withProxy(proxy.New, undeclared(false)), report.Fail, "not-a-dependency", "npm install botscent"},
		{"installed by accident", id, withProxy(proxy.New, undeclared(true)), report.Unknown, "not-a-dependency", "something else"},
		{"adapter not called", id, healthy(own(served()), using(projectscan.Import{Entry: "botscent/hono", Uncalled: true})), report.Unknown, "adapter-not-run", "use(botscent())"},
		{"an entry shows that it runs", id, healthy(using(projectscan.Import{Entry: "botscent/hono", Unused: true})), report.Pass, "", "botscent/hono"},
		{"matcher skips", id, withProxy(proxy.Wrapped, matcher("/never/:path*")), report.Unknown, "proxy-matcher-skips", "config.matcher in proxy.ts"},
		{"matcher covers", id, withProxy(proxy.Wrapped, matcher("/:path*")), report.Pass, "", "wraps"},
	}
}
