package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func parsed(t *testing.T, source string) *Module {
	t.Helper()
	m, err := Parse(t.Context(), "a.ts", source)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestDependencies(t *testing.T) {
	for source, want := range map[string]string{
		"import 'm'":                           "m []",
		"import a, { b as c } from 'm'":        "m [default b]",
		"import * as all from 'm'":             "m [*]",
		"export { a as b } from 'm'":           "m [a]",
		"export * from 'm'":                    "m [*]",
		"const { a: b, ...c } = require('m')":  "m [a *]",
		"f(require('m').a, () => import('n'))": "m [a]n [*]",
		"import { type A } from 'm'":           "",
	} {
		got := ""
		for _, dependency := range parsed(t, source).Dependencies {
			got += fmt.Sprint(dependency.Specifier, " ", dependency.Names)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestExportsAndTheirLines(t *testing.T) {
	for source, want := range map[string]string{
		"export type A = 1\nexport function a() {}\nexport default 1":    "a:2 default:3",
		"export const { a, b: [c, ...d] = e } = f":                       "a:1 c:1 d:1",
		"const text = ';export {}'\nexport { text as a }":                "a:2",
		"export * as a from 'm'\nexport * from 'n'":                      "a:1",
		"exports.a = 1\nmodule.exports = {}\nmodule.exports.b = 1":       "b:3",
		"const a = `😀\n${1}export {`\nexport class B {}\nexport { a }\n": "B:3 a:4",
	} {
		m := parsed(t, source)
		var got []string
		for _, name := range slices.Sorted(maps.Keys(m.Exports)) {
			got = append(got, fmt.Sprint(name, ":", m.ExportLine(m.Exports[name])))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestImported(t *testing.T) {
	for source, want := range map[string]string{
		"import { a as b } from 'm'; see(b.c)":                    "m [a c]",
		"see(b); import b from 'm'":                               "m [default]",
		"const b = require('m').a; see(b)":                        "m [a]",
		"() => { const { a } = load(); see(a) }":                  "",
		"async () => { const { a } = await import('m'); see(a) }": "m [a]",
		"import { a } from 'm'; (a) => see(a)":                    "",
		"const { a = 1 } = require('m'); see(a)":                  "",
	} {
		m, got := parsed(t, source), ""
		for _, call := range m.Calls {
			if !IsName(call.X, "see") {
				continue
			}
			if specifier, members := m.Imported(call.Args.List[0].Value); specifier != "" {
				got = fmt.Sprint(specifier, " ", members)
			}
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

// The parser keeps the names of a large scope in another way.
func TestImportsOfALargeFileAreKnownInEveryScope(t *testing.T) {
	source := ""
	for i := range 40 {
		source += fmt.Sprintf("function f%[1]d() { a%[1]d() }\nimport { a%[1]d } from 'm'\n", i)
	}
	m := parsed(t, source)
	for i, call := range m.Calls {
		if !m.LeadsTo(call.X, "m", fmt.Sprint("a", i)) || m.Dependencies[i].Locals[0].Uses != 2 {
			t.Errorf("a%d is not known as an import that is used", i)
		}
	}
}
