package probe

import (
	"net/http"
	"net/url"
	"testing"
)

func TestWhatMakesAnotherShape(t *testing.T) {
	shape := func(path, markup string) Shape {
		return (&Response{URL: &url.URL{Scheme: "https", Host: "shop.example", Path: path}, Header: http.Header{}, Body: []byte(markup)}).Shape([]string{"self.__next_f"})
	}
	const policy = `<meta http-equiv="content-security-policy" content="script-src `
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`<script src="/a.js"></script><h1>One`, `<script src="../a.js"></script><script>self.data = 2</script>`, true},
		{policy + `'nonce-a' 'sha256-a'"><script nonce=a src=/a.js>`, policy + `'nonce-b' 'sha256-b' 'sha256-c'"><script nonce=b src=/a.js>`, true},
		{`<script>self.__next_f.push("Botscent, one")</script>`, `<script>self.__next_f.push("Botscent, two")</script>`, true},
		{`<script>self.__next_f.push("Botscent")</script>`, `<script>self.__next_f.push("two")</script>`, false},
		{`<script src="a.js">`, `<script src="a.js">`, false},
		{`<script src=/a.js>`, `<script src=/a.js type="text/plain">`, false},
		{`<script src=/a.js nonce=a>`, `<script src=/a.js>`, false},
		{`<script>botscent.start()</script>`, `<script>botscent.stop()</script>`, false},
		{policy + `'self'">`, policy + `'none'">`, false},
	} {
		if same := shape("/", c.a) == shape("/docs/b", c.b); same != c.same {
			t.Errorf("%s and %s: want %t", c.a, c.b, c.same)
		}
	}
}
