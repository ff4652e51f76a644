package probe

import (
	"net/http"
	"testing"
)

func TestWhereACacheMayStand(t *testing.T) {
	for _, c := range []struct {
		header http.Header
		want   bool
	}{
		{http.Header{"X-Powered-By": {"Express"}}, false},
		{http.Header{"Server": {"Vercel"}, "X-Vercel-Cache": {"MISS"}}, false},
		{http.Header{"Server": {"cloudflare"}, "Cf-Cache-Status": {"DYNAMIC"}}, false},
		{http.Header{"Server": {"cloudflare"}, "Cf-Cache-Status": {"MISS"}}, true},
		{http.Header{"Server": {"nginx"}}, true},
		{http.Header{"Via": {"1.1 edge"}}, true},
	} {
		if got := (&Response{Header: c.header}).MayPassCache(); got != c.want {
			t.Errorf("%v: got %t", c.header, got)
		}
	}
}
