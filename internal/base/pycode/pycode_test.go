package pycode

import (
	"fmt"
	"strings"
	"testing"
)

// sketch writes each statement's code, with its body in braces.
func sketch(block []*Statement) string {
	var parts []string
	for _, s := range block {
		if parts = append(parts, s.Code()); s.Body != nil {
			parts[len(parts)-1] += " { " + sketch(s.Body) + " }"
		}
	}
	return strings.Join(parts, " | ")
}

var modules = map[string]string{
	"\uFEFFa = 1\r\n\r\n# (\r\nb = [\r\n  2,  # ]\r\n]":    "a = 1 | b = [ 2 , ]",
	"a = 1 + \\\n  2; b += 3\n":                            "a = 1 + 2 | b += 3",
	"if a:\n\tb\n\n\tif c: d; e\nelse:\n  f\ng":            "if a { b | if c { d | e } } | else { f } | g",
	"@a.b('x')\nasync def f(x: int = 1) -> T:\n  return\n": "@ a . b ( 'x' ) | async def f ( x : int = 1 ) -> T { return }",
	"if f(lambda x: 1) or {1: 2}[a:b]: pass\n":             "if f ( lambda x : 1 ) or { 1 : 2 } [ a : b ] { pass }",
	"match a:\n  case [1]: b\nmatch: int = 1\nmatch.x = 2": "match a { case [ 1 ] { b } } | match : int = 1 | match . x = 2",
	`a = r'\'#' """x"y""" b"\\"`:                           `a = r'\'#' """x"y""" b"\\"`,
	`a = f"{b["c"]} {{" + f'{d!r:>{w}}'`:                   `a = f"{b["c"]} {{" + f'{d!r:>{w}}'`,
	"a = f\"{n:'>9}\"\nb":                                  "a = f\"{n:'>9}\" | b",
	"caf\xe9 = '''\nimport a\n'''\n":                       "caf\xe9 = '''\nimport a\n'''",
	"a = (\n":                                              "line 2: a bracket is never closed",
	"a = (]\n":                                             "line 1: a bracket closes one of another kind",
	"a\nb = 'c\n":                                          "line 2: a string is never closed",
	"if a:\nb\n":                                           "line 1: a block has no statements",
	"if a:\n    b\n  c\n":                                  "line 3: the indentation matches no block",
	strings.Repeat("(", 300) + strings.Repeat(")", 300):    "line 1: too many brackets are open",
}

func TestParse(t *testing.T) {
	for text, want := range modules {
		module, err := Parse(text)
		got := sketch(module)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func show(e *Expr) string {
	var inner []string
	for _, item := range append([]*Expr{e.X, e.Y}, e.Items...) {
		if item != nil {
			inner = append(inner, show(item))
		}
	}
	kind := []string{"?", "", "'", "list", "tuple", "dict", ".", "call", "index", "", "choice", "*"}[e.Kind]
	if e.Key != nil {
		kind = show(e.Key) + "=" + kind
	}
	return strings.TrimSuffix(kind+e.Text+"("+strings.Join(inner, " ")+")", "()")
}

func TestParseExpr(t *testing.T) {
	for code, want := range map[string]string{
		`Path(__file__).parents[1] / "a" / 'b'`: "/(/(index(.parents(call(Path __file__)) 1) 'a) 'b)",
		`["a" "b", *rest] + ("c",) + ("d")`:     "+(+(list('ab *(rest)) tuple('c)) 'd)",
		`f(a, b=lambda x, y: 1, **c)`:           "call(f a 'b=? *(c))",
		`{"a": 1, **b}`:                         "dict('a=1 *(b))",
		`f"{BASE}/static"`:                      "+(+(' BASE) '/static)",
		`a if b == 1 else c or "d"`:             "choice(a or(c 'd) ?)",
		`[x for x in a]`:                        "?",
		`a[1:]`:                                 "index(a ?)",
		`not a`:                                 "?",
	} {
		if got := show(ParseExpr(Tokens(code))); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", code, got, want)
		}
	}
}

func TestImports(t *testing.T) {
	for code, want := range map[string]string{
		"import a.b, c as d":                "[{a.b  } {c  d}]",
		"from ..a import (b as c,\n  d,\n)": "[{..a b c} {..a d }]",
		"from . import *":                   "[{. * }]",
		"from import *":                     "[]",
		"important = 1":                     "[]",
	} {
		module, _ := Parse(code)
		if got := fmt.Sprint(module[0].Imports()); got != want {
			t.Errorf("%q: got %s, want %s", code, got, want)
		}
	}
}

func TestAnAnchorTellsEqualStatementsApart(t *testing.T) {
	module, _ := Parse("def a():\n  x = '''\n'''\ndef b():\n  x = '''\n'''\n")
	moved, _ := Parse("import os\r\ndef a():\r\n  x = '''\r\n'''\r\ndef b():\r\n  x = '''\r\n'''\r\n")
	if found := AnchorOf(module, module[1].Body[0]).Find(moved); found != moved[2].Body[0] {
		t.Errorf("found %+v", found)
	}
}

func FuzzParse(f *testing.F) {
	for text := range modules {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		module, _ := Parse(text)
		for s := range Walk(module) {
			for _, token := range s.Tokens {
				if text[token.Start:token.End()] != token.Text {
					t.Errorf("%+v is not where it says", token)
				}
			}
			s.Imports()
			s.Value()
			s.Defines()
			s.Parameters()
			ParseExpr(s.Tokens)
		}
	})
}
