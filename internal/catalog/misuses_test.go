package catalog

import (
	"strings"
	"testing"
)

func TestUsesThatCannotWork(t *testing.T) {
	const inspect = "import { inspect } from 'botscent/server'\n"
	later := files{
		"node_modules/botscent/package.json": `{"exports": {"./solid": "./solid.js", "./hono": {"import": "./hono.js"}}}`,
		"node_modules/botscent/hono.js":      "export const verdictOf = () => {}",
	}
	// A code that ends in "+" has a remedy.
	for text, want := range map[string]string{
		"import 'botscent/nextjs'":           "import-unresolved+",
		"import 'botscent/dist/botscent.js'": "import-unresolved+",
		"import 'botscent/angular'":          "import-unresolved",
		"import 'botscent/solid'":            "",

		"import w from 'botscent/next'\nw()":                                       "export-missing",
		"import w from 'botscent/next'":                                            "",
		"import botscent from 'botscent/express'\napp.use(botscent())":             "export-missing+",
		"const botscent = require('botscent/express')\napp.use(botscent())":        "export-missing+",
		"const all = require('botscent/express')\napp.use(all.botscent())":         "",
		"import * as all from 'npm:botscent/hono'\napp.use(all.botscent(), log())": "",
		"import { botscent } from 'botscent/astro'\nbotscent()":                    "export-missing+",
		"import { botscent, Options } from 'botscent/hono'\napp.use(botscent())":   "",
		"import { verdictOf } from 'botscent/hono'\nverdictOf(c)":                  "",
		"import { inspect } from 'botscent'\nawait inspect(request)":               "export-missing",
		"import { inspect } from 'botscent/workers'\nawait inspect(request)":       "",
		inspect + "const v = await inspect(request)\nuse(v.type)":                  "",
		inspect + "const v = inspect(request)\nuse((await v).type)":                "",
		inspect + "const f = () => inspect(request)\ninspect(request).then(f)":     "",
		inspect + "function f() { const v = inspect(request); return v.type }":     "inspect-not-awaited",
		inspect + "const { type } = inspect(request)":                              "inspect-not-awaited",
		inspect + "res.json(inspect(request))":                                     "inspect-not-awaited",
		inspect + "await inspect(request.headers)":                                 "inspect-no-request",
		inspect + "const given = await headers()\nawait inspect(given)":            "inspect-no-request",
		inspect + "await inspect(new Request(url, { headers: await headers() }))":  "",
		"import * as b from 'botscent/server'\nutil.inspect(a.headers, b.inspect)": "",
	} {
		in := surveyed(t, depending().with(later).with(files{"a.ts": text, "a.test.ts": "import 'botscent/nope'"})).Project.Packages[0]
		var got []string
		for _, found := range in.Misuses {
			if got = append(got, string(found.Code)); Correct(in, found).Remedy() != nil {
				got = append(got, "+")
			}
		}
		if strings.Join(got, "") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
