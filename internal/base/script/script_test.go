package script

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/limit"
)

func TestTokens(t *testing.T) {
	for source, want := range map[string][]string{
		"a / b / c":                {"a", "/", "b", "/", "c"},
		"f(x) / 2":                 {"f", "(", "x", ")", "/", "2"},
		"return /'/g":              {"return", "/'/g"},
		"<p></p>":                  {"<", "p", ">", "<", "/", "p", ">"},
		"`a${b}c`":                 {"`a${", "b", "}c`"},
		"#!/usr/bin/env node\nrun": {"#!/usr/bin/env node", "run"},
		"a /* it's */ b // c":      {"a", "/* it's */", "b", "// c"},
	} {
		var got []string
		for _, token := range Tokens(source) {
			if got = append(got, token.Text); source[token.Start:token.End()] != token.Text {
				t.Errorf("%q: %q is not at %d", source, token.Text, token.Start)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q", source, got)
		}
	}
}

func TestTokensOfJSX(t *testing.T) {
	for source, want := range map[string]string{
		"f(<p>see http://a.example :)\n</p>) // c": "f|(|<|p|>|see http://a.example :)|<|/|p|>|)|// c",
		"a = <>it's {b ? <i>`</i> : 1} /*</>":      "a|=|<|>|it's|{|b|?|<|i|>|`|<|/|i|>|:|1|}|/*|<|/|>",
		"a = <p b='\\' c='\n'>=<i default /></p>":  "a|=|<|p|b|=|'\\'|c|=|'\n'|>|=|<|i|default|/|>|<|/|p|>",
		"a = <P<T>>'</P>":                          "a|=|<|P|<|T|>|>|'|<|/|P|>",
		"a = <T,>(b) => b < c.delete<P>('</P>')":   "a|=|<|T|,|>|(|b|)|=>|b|<|c|.|delete|<|P|>|(|'</P>'|)",
		"a = `${<p>(</p>}`":                        "a|=|`${|<|p|>|(|<|/|p|>|}`",
	} {
		file, err := Parse(t.Context(), "a.tsx", source)
		if err != nil {
			t.Fatal(source, err)
		}
		var got []string
		for _, token := range file.Tokens() {
			got = append(got, token.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q", source, got)
		}
	}
}

func TestImports(t *testing.T) {
	for source, want := range map[string][]Import{
		"import 'm'":                              {{}},
		"import a, { b as c, type D, } from 'm'":  {{Names: []string{"default", "b", "D"}}},
		"import a, * as all from 'm'":             {{Names: []string{"default"}, Whole: true}},
		"import type { A } from 'm'":              {{Names: []string{"A"}, TypesOnly: true}},
		"import type from 'm'":                    {{Names: []string{"default"}}},
		"export { type as kind } from 'm'":        {{Names: []string{"type"}}},
		"export * from 'm'":                       {{Whole: true}},
		"const a = require(`m`); import('m')":     {{Whole: true}, {Whole: true}},
		"<script>import { a } from 'm'</script>":  {{Names: []string{"a"}}},
		"// import 'm'\nf(\"import a from 'm'\")": nil,
	} {
		got := Imports(source)
		for i, found := range got {
			want[i].Specifier, want[i].Start = "m", found.Start
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", source, got)
		}
	}
}

func TestExportsType(t *testing.T) {
	for source, want := range map[string]bool{
		"export type A = 1": true, "export interface A {}": true, "export declare type A = 1": true,
		"export type { B, A }": true, "export { type B as A }": true,
		"type A = 1": false, "export { A as B }": false, "export type B = { A: 1 }": false, "export { B }; f(A)": false,
	} {
		if ExportsType(source, "A") != want {
			t.Errorf("%q: want %t", source, want)
		}
	}
}

func TestPlacesLeadBackToTheSource(t *testing.T) {
	const source = "type T = 1\r\nconst a: string = '😀é'; load('here')\r\n\r\n\u2028b('😀é'); export { a }"
	file, err := Parse(t.Context(), "a.ts", source)
	if err != nil {
		t.Fatal(err)
	}
	token, _ := StringToken(file.Calls[0].Args.List[0].Value)
	export := file.Exports["a"]
	if got := [3]int{file.Line(token), file.ExportOffset(export), file.ExportLine(export)}; got != [3]int{2, strings.Index(source, "export"), 5} {
		t.Errorf("got %v", got)
	}
}

func TestParseRefuses(t *testing.T) {
	for source, want := range map[string]limit.Error{strings.Repeat("a;", maxSize): errTooLarge, strings.Repeat("[", maxDepth+1): errTooDeep} {
		if _, err := Parse(t.Context(), "a.js", source); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	_, err := Parse(t.Context(), "a.js", "\nconst a: number = 1")
	if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Line != 2 {
		t.Errorf("got %v for a type in JavaScript", err)
	}
}

func TestASyntaxErrorIsFoundOnce(t *testing.T) {
	const typed = "\nconst a: number = 1"
	ctx := WithBudget(t.Context())
	for range 2 {
		_, err := Parse(ctx, "a.js", typed)
		syntax, ok := errors.AsType[*SyntaxError](err)
		if !ok || syntax.Line != 2 {
			t.Fatalf("got %v", err)
		}
		syntax.Line++ // as for a script inside a page
		budgetOf(ctx).spent.Store(int64(parseTime))
	}
	if _, err := Parse(ctx, "a.ts", typed); !errors.Is(err, errTooSlow) {
		t.Errorf("got %v in another language, where it needs a parse", err)
	}
}

func TestProperty(t *testing.T) {
	for object, want := range map[string]string{"{ a: 1 }": "1 sure", "{ 'a': 1, a: 2 }": "2 sure", "{ ...b, a: 1 }": "1 sure", "{ a: 1, ...b }": "1", "{ b: 1 }": " sure", "{ [b]: 1 }": ""} {
		file, _ := Parse(t.Context(), "a.js", "export default "+object)
		value, sure := Property(file.AST.List[0].(*js.ExportStmt).Decl.(*js.ObjectExpr), "a")
		got := ""
		if value != nil {
			got = Code(value)
		}
		if sure {
			got += " sure"
		}
		if got != want {
			t.Errorf("%s: got %q", object, got)
		}
	}
}

func TestFreeName(t *testing.T) {
	for taken, want := range map[string]string{"": "a", "a": "b", "a b": "a2", "a b a2": "a3"} {
		if got := FreeName(strings.Fields(taken), "a", "b"); got != want {
			t.Errorf("beside %q: got %s", taken, got)
		}
	}
}
