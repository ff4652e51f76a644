package probe

import (
	"net/url"
	"testing"
)

func TestParametersThatNameContent(t *testing.T) {
	for _, c := range []struct {
		query, content string
		only           bool
	}{
		{"", "", true},
		{"page_id=2", "page_id=2", true},
		{"page=2&&Lang=d%C3%A9&", "Lang=d%C3%A9&page=2", true},
		{"page_id=3&token=a1", "page_id=3", false},
		{"add-to-cart=5", "", false},
		{"pages=2&xid=1", "", false},
	} {
		if u := (&url.URL{RawQuery: c.query}); ContentQuery(u) != c.content || HasOnlyContentQuery(u) != c.only {
			t.Errorf("%q: got %q and %t", c.query, ContentQuery(u), HasOnlyContentQuery(u))
		}
	}
}
