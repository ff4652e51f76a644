package hop

import (
	"net/http"
	"net/url"
	"slices"
	"testing"
)

func TestEveryRowCanBeSeen(t *testing.T) {
	for _, h := range All() {
		for _, mark := range h.Marks {
			header := http.Header{}
			header.Set(mark.Header, "a "+mark.Contains)
			if !slices.Contains(Seen(header), h) {
				t.Errorf("%s is not seen by %+v: is the name canonical, and the text in lower case?", h.Name, mark)
			}
		}
		for _, status := range h.Statuses {
			if status.Header != http.CanonicalHeaderKey(status.Header) || status.IsHit("MISS") {
				t.Errorf("%s: %s is not canonical, or takes a miss for a hit", h.Name, status.Header)
			}
		}
		if len(h.Marks) == 0 || Named(h.Name) != h || h.BuiltOn != "" && Named(h.BuiltOn) == nil {
			t.Errorf("%s has no mark, shares its name, or is built on nothing known", h.Name)
		}
	}
}

func TestNamedIn(t *testing.T) {
	for value, want := range map[string]*Hop{
		"Hit from cloudfront": Named("CloudFront"), `"Netlify Edge"; hit`: Named("Netlify"), "HIT": nil, "PRERENDER": nil,
	} {
		if got := NamedIn(value); got != want {
			t.Errorf("%s: got %+v", value, got)
		}
	}
}

func TestWallIn(t *testing.T) {
	marked := func(markup Markup) func() Markup { return func() Markup { return markup } }
	attention := marked(Markup{Title: "Attention Required! | Cloudflare"})
	for _, c := range []struct {
		answer Answer
		want   string
	}{
		{Answer{Status: 403, Markup: attention}, "Cloudflare"},
		{Answer{Status: 200, Markup: attention}, ""},
		{Answer{Status: 302, Location: &url.URL{Host: "team.cloudflareaccess.com"}}, "Cloudflare Access"},
		{Answer{Status: 302, Location: &url.URL{Host: "notcloudflareaccess.com"}}, ""},
		{Answer{Status: 200, Start: []byte(`<script id="anubis_challenge">`), Markup: marked(Markup{ScriptIDs: []string{"anubis_challenge"}})}, "Anubis"},
		// No row asks for the markup of an ordinary page.
		{Answer{Status: 200, PlainHTML: true, Start: []byte("<title>Shop</title>")}, ""},
	} {
		var got string
		if wall := WallIn(c.answer); wall != nil {
			got = wall.Vendor
		}
		if got != c.want {
			t.Errorf("%+v: got %q, want %q", c.answer, got, c.want)
		}
	}
}
