package robots

import (
	"slices"
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct{ file, allowed, disallowed string }{
		{all + "Disallow: /café/\nDisallow: /~jo/\nDisallow: /%E6%97%A5/\nDisallow: /a b", "/cafe/x", "/caf%C3%A9/x /café/x /%7Ejo/x /%e6%97%a5/x /日/x /a%20b"},
		{all + "Disallow: /a%2Fb\nDisallow: /c/d\nDisallow: /%2A\nDisallow: /e$f\nDisallow: /100%", "/a/b /c%2Fd /x", "/a%2fb /* /e$f /100%25"},
		{all + "Disallow: /blog\nAllow: /blog\nAllow: /docs\nDisallow: /docs", "/blog/1 /docs/1", ""},
		{all + "Disallow: /\nAllow: /$\nAllow: /docs/\nDisallow: /docs/old", "/ /docs/1", "/blog /docs/old/1"},
		{all + "Disallow: /*.php$\nDisallow: /*?\nDisallow: /a*b*c", "/x.php5 /acb", "/x.php /x.php/y.php /x?y /a/b/c/d"},
		{"User-agent: bot\nUser-agent: botscent-checker\nDisallow: /\n" + all + "Disallow: /a", "/b", "/a"},
		{all + "Disallow: /\nUser-agent: Botscent-Check/2.0\nUser-agent: other\nDisallow: /a\nUser-agent: botscent-check\nDisallow: /b", "/c", "/a /b"},
		{all + "Disallow: /\nUser-agent: botscent-check\nDisallow:", "/a", ""},
		{all + "Disallow:\n\nUser-agent: other\nDisallow: /", "/a", ""},
		{"Disallow: /a\rUser-agent: *\rCrawl-delay: soon\rDISALLOW : /b # ours\r", "/a /B", "/b"},
	} {
		rules, _ := Parse(c.file, "botscent-check")
		for want, paths := range map[bool]string{true: c.allowed, false: c.disallowed} {
			for path := range strings.FieldsSeq(paths) {
				if rules.Allow(path) != want {
					t.Errorf("%q allows %s: %t", c.file, path, !want)
				}
			}
		}
	}
}

func TestOnlyTheCrawlersOwnExceptionsOpenASite(t *testing.T) {
	for file, want := range map[string]bool{
		"User-agent: other\nAllow: /\nUser-agent: *\nDisallow: /": true,
		"User-agent: *\nDisallow: /\nAllow: /docs":                false,
		"User-agent: *\nDisallow: /a":                             false,
	} {
		if rules, _ := Parse(file, "botscent-check"); rules.AllowNothing() != want {
			t.Errorf("%q allows nothing: %t", file, !want)
		}
	}
}

func TestSitemapsBelongToNoGroup(t *testing.T) {
	rules, sitemaps := Parse("Sitemap: /a.xml\nUser-agent: *\nsitemap: https://shop.example/b.xml\nDisallow: /c")
	if !slices.Equal(sitemaps, []string{"/a.xml", "https://shop.example/b.xml"}) || rules.Allow("/c") {
		t.Errorf("got %q and %+v", sitemaps, rules)
	}
}
