package probe

import (
	"reflect"
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"pgregory.net/rapid"
)

func TestPlainPathsResolveAsByTheStandard(t *testing.T) {
	const base = "https://shop.example:8443/en/page?a=b"
	resolver := NewResolver(mustParse(t, base))
	pieces := append(strings.Fields(`/ / / a Z 0 . .. - ~ %2e \ ? # : @ é https://shop.example:8443`), " ")
	rapid.Check(t, func(t *rapid.T) {
		reference := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5).Draw(t, "reference"), "")
		got, _ := resolver.Resolve(reference)
		if want, _ := asNetURL(whatwg.ParseRef(base, reference)); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %#v, want %#v", reference, got, want)
		}
	})
}
