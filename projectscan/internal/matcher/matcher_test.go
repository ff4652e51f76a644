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
		{"/((?!api).*)", "/ /blog", "/api /apiary"},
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
		if pattern := Compile(source); pattern.Valid() || pattern.Skips([]string{"/b"}) {
			t.Errorf("%s was taken for a pattern", source)
		}
	}
}
