package matcher

import (
	"strings"
	"testing"
)

func TestWhichPathsAPatternSkips(t *testing.T) {
	for _, c := range []struct{ source, runs, skips string }{
		{"/about", "/about /About", "/ /about/us"},
		{"/shop/:path*", "/shop /shop/a/b", "/shopping"},
		{"/a/:one", "/a/1", "/a /a/1/2"},
		{"/((?!api).*)", "/ /blog /API", "/api /apiary"},
		{`/Shop/:id(\D+)/([A-Z])`, "/Shop/x/A /SHOP/X/a", "/shop/1/a /shop/x/1"},
	} {
		for want, paths := range map[bool]string{false: c.runs, true: c.skips} {
			for path := range strings.FieldsSeq(paths) {
				if Compile(c.source).Skips([]string{path}) != want {
					t.Errorf("%s skips %s: want %t", c.source, path, want)
				}
			}
		}
	}
}

func TestAPatternThatCannotBeReadSkipsNothing(t *testing.T) {
	for _, source := range []string{"/a/*", "/(a", "/([)"} {
		if pattern := Compile(source); pattern != (Pattern{}) || pattern.Skips([]string{"/b"}) {
			t.Errorf("%s was taken for a pattern", source)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		Compile(`/((?!api|_next/static|_next/image|favicon.ico|.*\.png$).*)`)
	}
}
