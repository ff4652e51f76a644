package proxy

import (
	"strings"
	"testing"
)

func TestMatcher(t *testing.T) {
	for _, c := range []struct{ matcher, nextConfig, runs, skips string }{
		{`'/about'`, "", "/about /about/ /About", "/ /about/us /aboutx"},
		{`['/', '/shop/:path*']`, "", "/ /shop /shop/a/b", "/shopping /a"},
		{`['/a/:one', '/b/:some+', '/c/:maybe?']`, "", "/a/1 /b/1/2 /c /c/1", "/a /a/1/2 /b /c/1/2"},
		{`'/:path*'`, "", "/ /a/b", ""},
		{`'/((?!api|_next/static|.*\\.png$).*)'`, "", "/ /blog/post", "/api/x /apiary /logo.png"},
		{`['/((?!_next|[^?]*\\.(?:html?|css|js(?!on))).*)', '/(api|trpc)(.*)']`, "", "/ /a.json /api/a.css", "/a.css /_next/x"},
		{`'/(de|en)/:path*'`, "", "/de /en/a", "/ /fr/a"},
		{`'/:id(\\d+){-:slug}?'`, "", "/12 /12-hat", "/hat"},
		{`'/café'`, "", "/caf%C3%A9 /café", "/cafe"},
		{"[`/a`]", "", "/a", "/b"},
		{`[{ source: '/a/:p*', has: [{ type: 'header', key: 'x' }], missing: [] }]`, "", "/a/b", "/b"},
		{`'/a'`, "const basePath = '/docs'\nexport default withPlugin({ basePath, rewrites: () => [{ basePath: false }] })", "/docs/a /b /docsx", "/docs /docs/b"},
		{`'/a'`, "module.exports = { i18n: { locales: ['de'] } }", "/a /de/a", "/ /de/b"},
		{`'/((?!api|_next).*)'`, "export default { basePath: '/docs' }", "/docs/a", "/docs /docs/api"},
		{`'/((?!api|_next).*)'`, "export default { i18n: { locales: ['en', 'de'] } }", "/a /de/a /fr", "/ /de"},
		{`'/'`, "export default { basePath: '/docs', i18n: { locales: ['en', 'de'] } }", "/docs /docs/de", "/docs/a"},
		{`[{ source: '/de/a', locale: false }]`, "export default { i18n: { locales: ['en', 'de'] } }", "/de/a", "/en/a /b"},

		// What cannot be evaluated skips nothing.
		{`'/a'`, "export default { basePath: process.env.BASE }", "/b", ""},
		{`paths`, "", "/b", ""},
		{`['/a', ...paths]`, "", "/b", ""},
		{"['/a', `/${paths}`]", "", "/b", ""},
		{`'/a', ...more`, "", "/b", ""},
		{`[]`, "", "/b", ""},
		{`['a', '/a']`, "", "/b", ""},
		{`'/a/*'`, "", "/b", ""},
		{`'/(a'`, "", "/b", ""},
		{`'/([)'`, "", "/b", ""},
		{`'/((?:(?:a|aa)+)+(?=b)\\1)'`, "", "/" + strings.Repeat("a", 200) + "cb", ""},
	} {
		now := memory{"proxy.ts": readyMade + "export const config = { matcher: " + c.matcher + " } satisfies Config"}
		if c.nextConfig != "" {
			now["next.config.mjs"] = c.nextConfig
		}
		found := judged(memory{}, now)
		if found.State != New {
			t.Fatalf("%s: %+v", c.matcher, found)
		}
		for want, paths := range map[bool]string{false: c.runs, true: c.skips} {
			for path := range strings.FieldsSeq(paths) {
				if found.Matcher.Skips(path) != want {
					t.Errorf("%s skips %s: want %v", c.matcher, path, want)
				}
			}
		}
	}
}

func TestMatcherThatTheInstallChanged(t *testing.T) {
	config := func(matcher string) string {
		if matcher == "" {
			return ""
		}
		return "export const config = { matcher: " + matcher + " }"
	}
	for _, c := range []struct{ before, after, lost, gained string }{
		{`'/admin/:path*'`, `'/'`, "/admin", "/"},
		{`'/admin/:path*'`, "", "", "/"},
		{"", `'/((?!api).*)'`, "/api", ""},
		{`['/a', '/b']`, `['/b', '/a']`, "", ""},
		{`'/a/:path*'`, `'/a/:rest*'`, "", ""},
		{`'/a/:path*'`, `'/a/:path'`, "/a", ""},
		{`'/a'`, `[{ source: '/a', missing: [{ type: 'header', key: 'x' }] }]`, "/a", ""},
	} {
		found := judged(memory{"proxy.ts": own + config(c.before)}, memory{"proxy.ts": wrapped + config(c.after)})
		if append(found.Lost, "")[0] != c.lost || append(found.Gained, "")[0] != c.gained {
			t.Errorf("%s to %s: lost %q, gained %q", c.before, c.after, found.Lost, found.Gained)
		}
		if later := judged(memory{"proxy.ts": wrapped + config(c.before)}, memory{"proxy.ts": wrapped + config(c.after)}); later.Lost != nil || later.Gained != nil {
			t.Errorf("%s to %s: an edit after the install gave %+v", c.before, c.after, later)
		}
	}
}
