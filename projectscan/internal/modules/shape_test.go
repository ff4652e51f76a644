package modules

import "testing"

func TestShape(t *testing.T) {
	const helper = "export const ok = (r) => r.a\nexport const other = (r) => r.b"
	shape := func(text string) Shape {
		g := graphOf(t, "a.ts", text, "helper.ts", helper)
		m, err := g.Load("a.ts")
		if err != nil {
			t.Fatal(err)
		}
		export, _ := g.Export(m, "default")
		return g.ShapeAcrossFiles(export.Value)
	}
	for same, pairs := range map[bool][][2]string{
		true: {
			{"export default function f(a) { return a.b }", "const g = (x: X) => x['b'] // why\nexport default g"},
			{"export default (r) => r.is('a')", "const A = \"a\"\nexport default (r) => { return r.is(A) }"},
			{"import { ok } from './helper'\nexport default (r) => ok(r)", "const ok = (q) => q.a\nexport default (r) => ok(r)"},
			{"import { a } from 'far'\nexport default () => a", "const { a: b } = require('far')\nexport default () => b"},
			{"const [a, b] = f()\nexport default () => a", "const [c, d] = f()\nexport default () => c"},
		},
		false: {
			{"export default (a, b) => a", "export default (a, b) => b"},
			{"export default (r) => r.a", "export default async (r) => r.a"},
			{"import { ok } from './helper'\nexport default (r) => ok(r)", "import { other as ok } from './helper'\nexport default (r) => ok(r)"},
			{"const l = []\nl.push(1)\nexport default () => l", "const l = []\nl.push(2)\nexport default () => l"},
			{"const [a, b] = f()\nexport default () => a", "const [a, b] = f()\nexport default () => b"},
			{"const [[a], [b]] = f()\nexport default () => a", "const [[a], [b]] = f()\nexport default () => b"},
			{"const { a = 1 } = f()\nexport default () => a", "const { a = 2 } = f()\nexport default () => a"},
			{"const { a, ...r } = f()\nexport default () => r", "const { b, ...r } = f()\nexport default () => r"},
			{"let a = 1\na += 1\nexport default () => a", "let a = 1\na += 2\nexport default () => a"},
			{"var a = 1\nvar a = 2\nexport default () => a", "var a = 1\nvar a = 3\nexport default () => a"},
			{"export default (r) => { if (r) a(); b() }", "export default (r) => { if (r) { a(); b() } }"},
			{"export default (r) => (r.a || r.b) && r.c", "export default (r) => r.a || r.b && r.c"},
			{"export default (r) => /a/.test(r)", "export default (r) => /a/i.test(r)"},
			{"export default (r) => r === '1'", "export default (r) => r === 1"},
		},
	} {
		for _, pair := range pairs {
			if shape(pair[0]).Equal(shape(pair[1])) != same {
				t.Errorf("%q and %q: want same = %t", pair[0], pair[1], same)
			}
		}
	}
}
