package checks

import (
	"slices"
	"strings"
	"testing"

	"botscent/projectscan"
	"botscent/projectscan/proxy"
	"botscent/report"
)

// withProxy is a Next.js project whose proxy.ts had the handler guard at HEAD.
func withProxy(state proxy.State, edits ...func(*projectscan.Result)) Observations {
	result := projectscan.Result{
		Base:    projectscan.Base{Revision: "HEAD", History: projectscan.Committed},
		Imports: []projectscan.Import{{Entry: "botscent/next", File: "proxy.ts", Line: 1}},
		Proxies: []proxy.Finding{{
			State: state, File: "proxy.ts", Line: 4, Entry: "botscent/next", Export: "proxy", Reason: "the reason",
			Old: proxy.Old{File: "proxy.ts", Object: "HEAD:proxy.ts", Handler: "guard"},
		}},
	}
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
		return func(r *result) { r.Proxies[0].Matcher.Sources = []string{source} }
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
	const id = report.Adapters
	return []ruleCase{
		{"outside a project", id, healthy(), report.Skipped, "", "--project"},
		{"an import", id, healthy(importing("botscent/auto")), report.Pass, "", "botscent/auto (app.ts:1)"},
		{"many entries", id, withProxy(proxy.New, manyEntries), report.Pass, "", "botscent/react (z.ts:2), and 2 more"},
		{"no import", id, healthy(project(result{})), report.Fail, "no-import", "botscent/express"},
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
		{"matcher skips", id, withProxy(proxy.Wrapped, matcher("/never/:path*")), report.Unknown, "proxy-matcher-skips", "config.matcher in proxy.ts"},
		{"matcher covers", id, withProxy(proxy.Wrapped, matcher("/:path*")), report.Pass, "", "wraps"},
	}
}

func TestReplacedProxyFixUsesTheProjectsNames(t *testing.T) {
	const (
		show = "git show HEAD:proxy.ts"
		load = "import { withBotscent } from 'botscent/next'"
	)
	for name, c := range map[string]struct {
		edit func(*proxy.Finding)
		want []string
	}{
		"named handler": {func(*proxy.Finding) {}, []string{show, load, "export const proxy = withBotscent(guard)"}},
		"handler named like the export": {
			func(f *proxy.Finding) { f.Old.Handler = "proxy" },
			[]string{show, load, "export const proxy = withBotscent(existing)"},
		},
		"re-export": {
			func(f *proxy.Finding) { f.Old.Handler, f.Old.ImportedAs, f.Old.From = "", "auth", "@/auth" },
			[]string{show, load, "import { auth } from '@/auth'", "export const proxy = withBotscent(auth)"},
		},
		"default re-export": {
			func(f *proxy.Finding) {
				f.Export, f.Old.Handler, f.Old.ImportedAs, f.Old.From = "default", "", "default", "next-auth/middleware"
			},
			[]string{show, load, "import existing from 'next-auth/middleware'", "export default withBotscent(existing)"},
		},
		"handler's file lost": {
			func(f *proxy.Finding) { f.Old.LostFile, f.Old.LostObject = "lib/guard.ts", "HEAD:lib/guard.ts" },
			[]string{show, "git show HEAD:lib/guard.ts", load, "export const proxy = withBotscent(guard)"},
		},
		"CommonJS in a submodule": {
			func(f *proxy.Finding) { f.CommonJS, f.Export, f.Old.Repository = true, "default", "my site" },
			[]string{"git -C 'my site' show HEAD:proxy.ts", "const { withBotscent } = require('botscent/next')", "module.exports = withBotscent(guard)"},
		},
	} {
		got := decide(withProxy(proxy.Replaced, func(r *projectscan.Result) { c.edit(&r.Proxies[0]) }), report.Adapters)
		if !slices.Equal(got.Fix.Snippet, c.want) {
			t.Errorf("%s: got %q, want %q", name, got.Fix.Snippet, c.want)
		}
		if !got.HarmsPeople || got.Location != (report.Location{File: "proxy.ts", Line: 4}) {
			t.Errorf("%s: want harm at proxy.ts:4, got %+v", name, got)
		}
	}
}

func TestRestoreStepsLeaveAFileThatRuns(t *testing.T) {
	for want, old := range map[string]proxy.Old{
		"in proxy.ts, with these lines in place of its old export":          {ImportedAs: "auth", From: "@/auth"},
		"keep guard but do not export it, then add":                         {Handler: "guard", Declared: true},
		"name its handler existing and do not export that":                  {Handler: "proxy", Declared: true},
		"proxy.ts, with these lines in place of its import of withBotscent": {Handler: "guard", Wrapped: true},
		"existing, with these lines in place of its import of withBotscent": {Wrapped: true},
		"Put it back in proxy.ts and lib/guard.ts":                          {Handler: "guard", LostFile: "lib/guard.ts"},
	} {
		if got := restoreSteps(proxy.Finding{File: "proxy.ts", Export: "proxy", Old: old}); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
