package proxy

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/versions"
	"botscent/projectscan/internal/files"
)

// memory is a files.Tree of paths and their text.
type memory map[string]string

func (m memory) Read(file string) (string, error) {
	if text, ok := m[file]; ok {
		return text, nil
	}
	return "", fs.ErrNotExist
}

func (m memory) List(dir string) (entries []files.Entry, _ error) {
	for _, file := range slices.Sorted(maps.Keys(m)) {
		if rest, ok := strings.CutPrefix(file, dir+"/"); ok || dir == "." {
			name, _, isDir := strings.Cut(rest, "/")
			entries = append(entries, files.Entry{Name: name, Dir: isDir})
		}
	}
	return slices.Compact(entries), nil
}

func judged(base, now memory, edits ...func(*Package)) Finding {
	pkg := Package{Dir: ".", BaseDir: ".", Next: true, Version: versions.Parse("16"), Now: now, Base: base, Workspace: map[string]string{"@acme/edge": "edge"}}
	for _, edit := range edits {
		edit(&pkg)
	}
	if _, finding := Judge(context.Background(), pkg); finding != nil {
		return *finding
	}
	return Finding{}
}

const (
	load  = "import { withBotscent } from 'botscent/next'\n"
	setup = "import { NextResponse } from 'next/server'\nconst SIGN_IN = '/sign-in'\n"
	body  = "{\n  if (!req.cookies.get('session')) return NextResponse.redirect(new URL(SIGN_IN, req.url))\n}\n"
	gate  = setup + "function gate(req) " + body

	own       = gate + "export const proxy = gate\n"
	wrap      = "export const proxy = withBotscent(gate)\n"
	wrapped   = load + gate + wrap
	readyMade = "export { proxy } from 'botscent/next'\n"
	theirs    = "import { proxy as theirs } from 'botscent/next'\n"

	clerk    = "import { clerkMiddleware, createRouteMatcher } from '@clerk/nextjs/server'\nconst isPrivate = createRouteMatcher(['/admin(.*)'])\n"
	protect  = "async (auth, req) => { if (isPrivate(req)) await auth.protect() }"
	nextAuth = "import NextAuth from 'next-auth'\nimport settings from './auth.config'\n"
	hono     = "import { Hono } from 'hono'\nimport { handle, basic } from 'hono/vercel'\nconst app = new Hono()\n"
)

func edited(text, old, replacement string) string { return strings.ReplaceAll(text, old, replacement) }

func TestOneFile(t *testing.T) {
	for _, c := range []struct {
		name, base, now string
		want            State
	}{
		{"wrap", own, wrapped, Wrapped},
		{"wrap with options", own, load + gate + "export const proxy = withBotscent(gate, { transport: 'always' })", Wrapped},
		{"aliased import", own, "import { withBotscent as w } from 'botscent/next'\n" + gate + "export const proxy = w(gate)", Wrapped},
		{"namespace", own, "import * as b from 'botscent/next'\n" + gate + "const { withBotscent: w } = b\nexport const proxy = w(gate)", Wrapped},
		{"constants and casts", own, load + gate + "const a = gate as Handler, b = withBotscent(a!) satisfies Proxy\nexport { b as proxy }", Wrapped},
		{"handler and its names renamed", own, strings.NewReplacer("gate", "auth", "req", "request", "SIGN_IN", "door").Replace(wrapped), Wrapped},
		{"function given a new name", setup + "export async function proxy(req) " + body, load + setup + "async function gate(req) " + body + wrap, Wrapped},
		{"function moved into the call", setup + "export function proxy(req) " + body, load + setup + "export const proxy = withBotscent(function proxy(req) " + body + ")", Wrapped},
		{"function made an arrow", setup + "export default function (req: Request) " + body, load + setup + "export default withBotscent((req) => " + body + ")", Wrapped},
		{"default function", setup + "export default function gate(req) " + body, wrapped, Wrapped},
		{"braces added", own, edited(edited(wrapped, "return N", "{ return N"), "url))", "url)) }"), Wrapped},
		{"wrapped twice", own, load + gate + "export const proxy = withBotscent(withBotscent(gate))", Wrapped},
		{"recursive handler", "export function proxy(r) { return r.next && proxy(r.next) }", load + "function gate(q) { return q.next && gate(q.next) }\n" + wrap, Wrapped},
		{"Clerk", clerk + "export default clerkMiddleware(" + protect + ")", load + clerk + "const check = " + protect + "\nconst gate = clerkMiddleware(check)\n" + wrap, Wrapped},
		{"next-auth re-export", "export { default } from 'next-auth/middleware'", load + "import gate from 'next-auth/middleware'\n" + wrap, Wrapped},
		{"next-auth destructured", nextAuth + "export const { auth: proxy } = NextAuth(settings)", load + nextAuth + "export default withBotscent(NextAuth(settings).auth)", Wrapped},
		{"CommonJS", "const gate = require('gate')\nmodule.exports = gate", "const { withBotscent } = require('botscent/next')\nmodule.exports = withBotscent(require('gate'))", CommonJS},
		{"CommonJS names", "exports.proxy = (r) => r.ok", "module.exports = { proxy: require('botscent/next').withBotscent((r) => r.ok), config: {} }", CommonJS},
		{"dynamic import", own, "const b = await import('botscent/next')\n" + gate + "export default b.withBotscent(gate)", Wrapped},
		{"patterns and classes", "const [a, { b = 1 }] = x\nclass K { #p = a; m() { for (const i of b) this.#p++ } }\nexport default (r) => new K(r)", load + "const [a, { b = 1 }] = x\nclass K { #p = a; m() { for (const j of b) this.#p++ } }\nexport default withBotscent((r) => new K(r))", Wrapped},
		{"own code added to a ready-made proxy", readyMade, wrapped, Wrapped},

		{"same wrap", wrapped, wrapped + "export const config = { matcher: '/' }", Unchanged},
		{"same ready-made proxy", readyMade, load + "export const proxy = withBotscent({ transport: 'always' })", Unchanged},
		{"same composition", theirs + gate + "export default (r) => gate(r) ?? theirs(r)", theirs + gate + "export default r => gate(r)??theirs(r) // both", Unchanged},
		{"handler edited under an old wrap", wrapped, edited(wrapped, "session", "token"), StillWraps},
		{"library's arguments edited under an old wrap", load + clerk + "export default withBotscent(clerkMiddleware(a))", load + clerk + "export default withBotscent(clerkMiddleware(b))", StillWraps},
		{"composition edited long after", theirs + "export default (r) => a(r) ?? theirs(r)", theirs + "export default (r) => b(r) ?? theirs(r)", StillWraps},
		{"only config before", "export const config = { matcher: '/' }", readyMade, New},
		{"empty before", "// soon\n", readyMade, New},

		{"replaced", own, readyMade, Replaced},
		{"wrap in a comment", own, "/* withBotscent(gate) */" + readyMade, Replaced},
		{"no argument", own, load + "export default withBotscent()", Replaced},
		{"options by name", own, load + "const options = { transport: 'always' } as const\nexport const proxy = withBotscent(options)", Replaced},
		{"frozen options", own, load + "export const proxy = withBotscent(Object.freeze({ transport: 'always' }))", Replaced},
		{"undefined and options", own, load + "export const proxy = withBotscent(undefined, {})", Replaced},
		{"Botscent around itself", own, load + theirs + "export const proxy = withBotscent(theirs)", Replaced},
		{"old code left behind", own, gate + readyMade, Replaced},
		{"old default hidden by the name", gate + "export default gate", gate + "export default gate\n" + readyMade, Replaced},
		{"old default hidden by a star", gate + "export default gate", gate + "export default gate\nexport * from 'botscent/next'", Replaced},
		{"only forwards", own, theirs + "export async function proxy(r, e) { return await theirs(r, e) }", Replaced},
		{"wrap dropped", wrapped, readyMade, Replaced},
		{"library replaced", "export { default } from 'next-auth/middleware'", readyMade, Replaced},
		{"star replaced", "export * from 'company-auth'", readyMade, Replaced},
		{"CommonJS replaced", "module.exports = (r) => r", "module.exports = require('botscent/next')", Replaced},
		{"unknown export replaced", "export const onRequest = (r) => r", readyMade, Replaced},
		{"replaced under the wrong name", own, "export { proxy as middleware } from 'botscent/next'", Replaced},

		{"by hand", own, theirs + gate + "export const proxy = (r, e) => gate(r) ?? theirs(r, e)", Composed},
		{"conditional", own, load + gate + "export const proxy = process.env.ON ? withBotscent(gate) : gate", Composed},
		{"reassigned", own, load + gate + "let p = withBotscent(gate)\np = withBotscent()\nexport { p as proxy }", Composed},
		{"wrap inside another", own, load + gate + "export default chain([withBotscent(gate)])", Composed},
		{"another handler", own, load + gate + "export const proxy = withBotscent(() => NextResponse.next())", WrapsOther},
		{"handler emptied", own, load + "function gate(req) {}\n" + wrap, WrapsOther},
		{"handler emptied under an old wrap", wrapped, load + "function gate(req) {}\n" + wrap, WrapsOther},
		{"handler edited while being wrapped", own, edited(wrapped, "!req", "req"), WrapsOther},
		{"its constant edited", own, edited(wrapped, "/sign-in", "/"), WrapsOther},
		{"handler no longer defined", own, load + wrap, WrapsNothing},
		{"wrapper not imported", "", "export const proxy = withBotscent((q) => q.ok)", WrapUnimported},
		{"wrapper not called", "", "export { withBotscent as proxy } from 'botscent/next'", WrapUncalled},
		{"library's layer lost", clerk + "export default clerkMiddleware(" + protect + ")", load + clerk + "export default withBotscent(" + protect + ")", WrapsOther},
		{"library's argument lost", clerk + "export default clerkMiddleware(" + protect + ")", load + clerk + "export default withBotscent(clerkMiddleware())", WrapsOther},
		{"setup statement lost", hono + "app.use(basic())\nexport default handle(app)", load + hono + "export default withBotscent(handle(app))", WrapsOther},
		{"parameters swapped", "export default (a, b) => a.go(b)", load + "export default withBotscent((b, a) => a.go(b))", WrapsOther},
		{"never exported", own, load + own + "const unused = withBotscent(gate)", NotExported},
		{"hidden by the named export", own, load + own + "export default withBotscent(gate)", NotExported},
		{"no export", own, load + gate + "withBotscent(gate)", NotExported},
		{"shadowed", own, load + gate + "export const proxy = ((withBotscent) => withBotscent(gate))((f) => f)", NotExported},
		{"wrong name", "", "export { proxy as middleware } from 'botscent/next'", NotExported},
		{"overwritten from another entry", own, "export { proxy } from 'botscent'", OtherEntry},
		{"rewritten around inspect", own, "import { inspect } from 'botscent/server'\nexport const proxy = (r) => { inspect(r) }", OtherEntry},
		{"another entry beside the same code", own, "import 'botscent/server'\n" + own, ""},
		{"unwrapped", wrapped, own, Removed},
		{"syntax error", own, load + "export const proxy = withBotscent(", Unreadable},
		{"circular", own, load + "const a = b, b = a\nexport default withBotscent(a)", Unreadable},
		{"syntax error at the base", "export const = ", readyMade, BaseUnparsed},

		{"never Botscent's", own, edited(own, "session", "token"), ""},
		{"a namesake", own, "import { withBotscent } from 'other'\n" + gate + wrap, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := judged(memory{"proxy.ts": c.base}, memory{"proxy.ts": c.now}); got.State != c.want {
				t.Errorf("got %q, want %q: %+v", got.State, c.want, got)
			}
		})
	}
}

func TestSeveralFiles(t *testing.T) {
	const (
		exported = setup + "export function gate(req) " + body
		tsconfig = `{ /* aliases */ "compilerOptions": { "paths": { "$lib/*": ["./code/*"], } } }`
		auth     = nextAuth + "export const { auth, signIn } = NextAuth(settings)"
	)
	vercel := func(p *Package) { p.Next = false }
	next15 := func(p *Package) { p.Version = versions.Parse("15") }
	for _, c := range []struct {
		name      string
		base, now memory
		want      State
		edit      func(*Package)
	}{
		{"new", memory{}, memory{"proxy.ts": readyMade}, New, nil},
		{"renamed and wrapped", memory{"middleware.js": gate + "export { gate as middleware }"}, memory{"src/proxy.tsx": wrapped}, Wrapped, nil},
		{"renamed and replaced", memory{"src/middleware.mjs": gate + "export default gate"}, memory{"proxy.ts": readyMade}, Replaced, nil},
		{"deleted", memory{"proxy.ts": own}, memory{}, Deleted, nil},
		{"handler moved to a file", memory{"proxy.ts": own}, memory{"proxy.ts": load + "import { gate } from './lib/gate.js'\n" + wrap, "lib/gate.ts": exported}, Wrapped, nil},
		{"old file kept as the handler's", memory{"middleware.ts": gate + "export default gate"}, memory{"middleware.ts": gate + "export default gate", "proxy.ts": load + "import gate from './middleware'\n" + wrap}, Wrapped, nil},
		{
			"next-auth through an alias",
			memory{"src/middleware.ts": "export { auth as middleware } from '@/auth'", "src/auth.ts": auth},
			memory{"src/middleware.ts": load + "import { auth } from './auth'\nexport default withBotscent(auth)", "src/auth.ts": auth}, Wrapped, nil,
		},
		{
			"a helper's file edited",
			memory{"proxy.ts": "import { ok } from './db'\nexport default (r) => ok(r)", "db.ts": "export const ok = (r) => 1"},
			memory{"proxy.ts": load + "import { ok } from './db'\nexport default withBotscent((r) => ok(r))", "db.ts": "export const ok = (r) => 2"}, Wrapped, nil,
		},
		{
			"a helper overwritten",
			memory{"proxy.ts": "import { gate } from './gate'\nexport default chain([gate])", "gate.ts": exported},
			memory{"proxy.ts": "import { gate } from './gate'\nexport default chain([gate])", "gate.ts": "export { proxy as gate } from 'botscent/next'"}, Composed, nil,
		},
		{"wrap behind a re-export", memory{"proxy.ts": own}, memory{"proxy.ts": "export * from '$lib/edge'", "code/edge/index.ts": wrapped, "tsconfig.json": `{"extends": "./base"}`, "base.json": tsconfig}, Wrapped, nil},
		{"replaced behind a re-export", memory{"proxy.ts": "export { proxy } from './edge'", "edge.ts": own}, memory{"proxy.ts": "export { proxy } from './edge'", "edge.ts": readyMade}, Replaced, nil},
		{"replaced from a workspace package", memory{"proxy.ts": own}, memory{"proxy.ts": "export { proxy } from '@acme/edge'", "edge/package.json": `{"exports": {".": {"import": "./main.ts"}}}`, "edge/main.ts": readyMade}, Replaced, nil},
		{"options from a file", memory{"proxy.ts": own}, memory{"proxy.ts": load + "import gate from '#options'\n" + wrap, "package.json": `{"imports": {"#options": "./o.js"}}`, "o.js": "export default {}"}, Replaced, nil},
		{"stars in a circle", memory{}, memory{"proxy.ts": load + "export * from './a'", "a.ts": "export * from './proxy'"}, NotExported, nil},
		{"broken file behind a re-export", memory{"proxy.ts": own}, memory{"proxy.ts": "export { proxy } from './edge'", "edge.ts": "export {"}, Unreadable, nil},
		{"two proxies", memory{"middleware.ts": gate + "export default gate"}, memory{"middleware.ts": gate + "export default gate", "proxy.ts": readyMade}, Ambiguous, nil},
		{"a helper of that name", memory{"src/proxy.ts": "export const agent = () => 1"}, memory{"src/proxy.ts": "export const agent = () => 1", "middleware.ts": "export { proxy as middleware } from 'botscent/next'"}, New, next15},
		{"proxy.ts before Next.js 16", memory{}, memory{"proxy.ts": readyMade}, NotLoaded, next15},
		{"not beside the routes", memory{}, memory{"proxy.ts": readyMade, "src/app/page.tsx": ""}, NotLoaded, nil},
		{"pageExtensions", memory{"proxy.page.ts": own, "next.config.js": "module.exports = { pageExtensions: ['page.ts'] }"}, memory{"proxy.page.ts": readyMade, "next.config.js": "module.exports = { pageExtensions: ['page.ts'] }"}, Replaced, nil},
		{"an extension that Next.js does not load", memory{}, memory{"proxy.mjs": readyMade}, NotLoaded, nil},
		{"pageExtensions that are computed", memory{}, memory{"proxy.mjs": readyMade, "next.config.js": "module.exports = { pageExtensions: [...all] }"}, New, nil},
		{"CommonJS before Next.js 16", memory{"middleware.js": "module.exports = require('gate')"}, memory{"middleware.js": "module.exports = require('botscent/next').withBotscent(require('gate'))"}, Wrapped, next15},
		{"a test is no proxy", memory{"proxy.test.ts": own}, memory{"proxy.ts": readyMade}, New, nil},
		{"Vercel runs the default", memory{"middleware.ts": gate + "export default gate"}, memory{"middleware.ts": edited(load, "next", "vercel") + gate + "export { gate as middleware }\nexport default withBotscent(gate)"}, Wrapped, vercel},
		{"Vercel replaced", memory{"middleware.ts": gate + "export default gate"}, memory{"middleware.ts": "export { default } from 'botscent/vercel'"}, Replaced, vercel},
		{"Express's middleware given Botscent", memory{"middleware.js": "module.exports = [log]"}, memory{"middleware.js": "module.exports = [log, require('botscent/express').botscent()]"}, "", vercel},
		{"Express's middleware deleted", memory{"src/middleware.js": "module.exports = (q, s, next) => next()"}, memory{}, "", vercel},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := judged(c.base, c.now, func(p *Package) {
				if c.edit != nil {
					c.edit(p)
				}
			})
			if got.State != c.want {
				t.Errorf("got %q, want %q: %+v", got.State, c.want, got)
			}
		})
	}
}

func TestFindingHasTheProjectsNames(t *testing.T) {
	got := judged(memory{"middleware.ts": load + gate + "export default withBotscent(gate)"}, memory{"proxy.ts": "// one\ntype T = 1\nexport const config = {}\n\n" + readyMade})
	want := Old{File: "middleware.ts", Here: "middleware.ts", Shape: Shape{Export: "default", Handler: "gate", Spare: "appMiddleware", Wrapped: true}}
	if got.Old != want || got.File != "proxy.ts" || got.Line != 5 || got.Export != "proxy" || got.Entry != NextEntry {
		t.Errorf("got %+v", got)
	}
	if got = judged(memory{"proxy.ts": own}, memory{"proxy.ts": readyMade}); got.Old.Handler != "gate" {
		t.Errorf("got %+v", got)
	}
	got = judged(memory{"proxy.ts": "export { auth as proxy } from '@/auth'"}, memory{"proxy.ts": "\n\nexports.proxy = require('botscent/next').proxy"})
	if got.Old.ImportedAs != "auth" || got.Old.From != "@/auth" || got.Line != 3 || !got.CommonJS {
		t.Errorf("got %+v", got)
	}
}

func TestOldSaysWhatToRestore(t *testing.T) {
	const passOn = "export { proxy } from './lib/edge'"
	behind := memory{"proxy.ts": passOn, "lib/edge.ts": own}
	for name, c := range map[string]struct {
		base, now memory
		want      string
	}{
		"declared in its export":         {memory{"proxy.ts": setup + "export default function gate(req) " + body}, memory{"proxy.ts": readyMade}, "proxy.ts gate true"},
		"moved into src with the routes": {behind, memory{"src/proxy.ts": readyMade, "src/app/page.tsx": "", "lib/edge.ts": own}, "src/proxy.ts  false"},
		"its file overwritten":           {behind, memory{"proxy.ts": passOn, "lib/edge.ts": readyMade}, "proxy.ts  false lib/edge.ts"},
		"its file deleted":               {behind, memory{"proxy.ts": readyMade}, "proxy.ts  false lib/edge.ts"},
	} {
		old := judged(c.base, c.now).Old
		got := fmt.Sprintf("%s %s %t", old.Here, old.Handler, old.Declared)
		if old.Lost != nil {
			got += " " + old.Lost.Here
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if got := judged(memory{}, memory{"proxy.ts": load + own}); got.Handler != "gate" {
		t.Errorf("got %+v, want the name of the handler that runs", got)
	}
}

func TestOptionsAreShownWithoutSecrets(t *testing.T) {
	for options, want := range map[string]string{
		"":                                     "",
		`{ transport: "always", debug: true }`: "{ transport: 'always', debug: true }",
		"{ key: 'hunter2' }":                   "{ /* the options that it has now */ }",
	} {
		if got := judged(memory{}, memory{"proxy.ts": load + "export default withBotscent(" + options + ")"}).Options; got != want {
			t.Errorf("%s: got %q", options, got)
		}
	}
}
