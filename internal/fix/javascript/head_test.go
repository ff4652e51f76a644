package javascript

import "testing"

func TestScriptTagsAndSoleExports(t *testing.T) {
	const tag = `<script defer src="/botscent.js"></script>`
	addTag := func(s *Source) ([]byte, error) { return s.AddScriptTag("/botscent.js") }
	take := func(name string) func(*Source) ([]byte, error) {
		return func(s *Source) ([]byte, error) { return s.TakeExport(Export{Name: name, Entry: "e"}) }
	}
	for _, c := range []struct {
		edit       func(*Source) ([]byte, error)
		text, want string
	}{
		{addTag, "f(\n  <head>\n    <title />\n  </head>\n)\n", "f(\n  <head>\n    <title />\n    " + tag + "\n  </head>\n)\n"},
		{addTag, "html`<head>${a}</head>`", "html`<head>${a}" + tag + "</head>`"},
		{addTag, "// </head>\nf(\"</head>\")", ""},
		{take("botscent"), "import botscent from 'e'\n", "import { botscent } from 'e'\n"},
		{take("botscent"), "import b from 'e'\n", "import { botscent as b } from 'e'\n"},
		{take("botscent"), "const b = require('e')\n", "const { botscent: b } = require('e')\n"},
		{take("default"), "import { botscent as b } from 'e'\n", "import b from 'e'\n"},
		{take("default"), "import { a, b } from 'e'\n", ""},
	} {
		source, err := Open(t.Context(), "a.tsx", []byte(c.text), Style{})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := c.edit(source); string(got) != c.want {
			t.Errorf("%q: got %q and %v", c.text, got, err)
		}
	}
}
