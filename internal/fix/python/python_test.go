package python

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/pycode"
	"botscent/internal/base/testkit"
)

// edit is a file before and after. Python's own parser judges it in testdata/judge.py.
type edit struct{ Before, After []byte }

func judge(t *testing.T, edits []edit) {
	t.Helper()
	input, err := json.Marshal(edits)
	testkit.Must(t, err)
	command := exec.Command("python3", "testdata/judge.py")
	command.Stdin = bytes.NewReader(input)
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

// sample splits a text in which « » surround what an edit adds, and ☞ starts the statement that it is about.
func sample(t *testing.T, marked string) (before, after string, at pycode.Anchor) {
	t.Helper()
	before, after = testkit.BeforeAndAfter(marked)
	offset := strings.Index(before, "☞")
	before, after = strings.Replace(before, "☞", "", 1), strings.Replace(after, "☞", "", 1)
	module, err := pycode.Parse(before)
	testkit.Must(t, err)
	for s := range pycode.Walk(module) {
		if s.Tokens[0].Start == offset {
			at = pycode.AnchorOf(module, s)
		}
	}
	return before, after, at
}

var extension = AddStatement("Botscent(app)", pycode.Import{Module: "botscent.flask", Name: "Botscent"})

func TestAddStatement(t *testing.T) {
	const line = "from botscent.flask import Botscent"
	var edits []edit
	for _, marked := range []string{
		"import os\nfrom pathlib import Path\n\n«" + line + "\n»from flask import Flask\n\n☞app = Flask(\n  'a',  # (\n)  # ours\n«Botscent(app)\n»# next\nb = 1\n",
		"\uFEFF«" + line + "\r\n»from flask import Flask\r\n☞app = Flask('a')«\r\nBotscent(app)»",
		"#!/bin/python\n# coding: latin-1\n'''caf\xe9'''\n«" + line + "\n»def make():\n\timport flask\n\t☞app = flask.Flask('a')\n«\tBotscent(app)\n»\treturn app\n",
		"# coding: utf-8\n«" + line + "\n»@cache\ndef make():\n  ☞app = f()\n«  Botscent(app)\n»",
		"from __future__ import annotations\n\nimport flask\n«" + line + "\n»\n☞app: flask.Flask = flask.Flask('a')\n«Botscent(app)\n»from . import views\n",
		"from gevent import monkey\nmonkey.patch_all()\nimport flask\n«" + line + "\n»☞app = f()\n«Botscent(app)\n»",
		"import a\n«" + line + "\n»☞if a:\n  app = f()\nelse:\n  app = g()\n«\nBotscent(app)\n»b = 1\n",
		"import a\n«" + line + "\n»☞@app.hook\n@other\nasync def f():\n  pass\n«\n\nBotscent(app)\n»\n\nb = 1\n",
		"import a\n«" + line + "\n»def f(): ☞app = g()«; Botscent(app)»; return app\n",
		"import a\n«" + line + " as Botscent_\n»class Botscent: pass\n☞app = f()\n«Botscent_(app)\n»",
		line + " as Ours\n☞app = f()\n«Ours(app)\n»",
	} {
		before, want, at := sample(t, marked)
		got, err := extension.Apply([]byte(before), at)
		if string(got) != want {
			t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
		}
		edits = append(edits, edit{[]byte(before), got})
	}
	judge(t, edits)
}

func TestAddToList(t *testing.T) {
	var edits []edit
	for marked, index := range map[string]int{
		"☞M = [  # all\n«    'botscent',\n»    # first\n    'a',\n]\n": 0,
		"☞M = (\r\n\t\"a\",  # x\r\n«\t\"botscent\",\r\n»\t\"b\"\r\n)": 1,
		"☞M: list[str] = [«'botscent', »'a', *b] + c\n":                0,
		"☞M = [f(1, 2), «'botscent', »('b')]\n":                        1,
		"'''Doc.'''\nA = 'a'\nif A:\n  ☞M = [«'botscent'»]\n":          0,
		"☞M = («\"botscent\",»)\n":                                     0,
		"☞M = [\n«    \"botscent\",\n»]\n":                             0,
	} {
		before, want, at := sample(t, marked)
		token := slices.Index(strings.Fields(at.Code), "=") + 1
		got, err := AddToList(token, index, "botscent").Apply([]byte(before), at)
		if string(got) != want {
			t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
		}
		edits = append(edits, edit{[]byte(before), got})
	}
	judge(t, edits)
}

func TestReplace(t *testing.T) {
	for _, c := range []struct{ marked, old, replacement, want string }{
		{"# 'never'\n☞T = 'never'  # off\r\n", "'never'", "False", "# 'never'\nT = False  # off\r\n"},
		{"☞M = ['a.B', \"a.Bc\"]\n", "a.B", "a.C", "M = ['a.C', \"a.Bc\"]\n"},
		{"☞from a import (B, Bc)\n", "B", "C as B", "from a import (C as B, Bc)\n"},
	} {
		before, _, at := sample(t, c.marked)
		if got, err := Replace(c.old, c.replacement).Apply([]byte(before), at); string(got) != c.want {
			t.Errorf("got %q, %v; want %q", got, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	at := pycode.Anchor{Code: "app = f ( )"}
	for content, want := range map[string]string{
		"app = f()\nb = (\n": "cannot be parsed (line 3",
		"app = g()\n":        "has changed since it was read",
		"\xff\xfea\x00":      "encoding",
	} {
		if _, err := extension.Apply([]byte(content), at); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	if _, err := AddToList(3, 0, "botscent").Apply([]byte("app = f()\n"), at); err == nil {
		t.Error("a call's brackets were taken for a tuple")
	}
}

// Python's own library is code that nobody wrote for these tests.
func TestAStatementGoesAfterAnyOfRealCode(t *testing.T) {
	library, err := exec.Command("python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'), end='')").Output()
	testkit.Must(t, err)
	var edits []edit
	for _, name := range []string{"contextlib.py", "shlex.py", "textwrap.py", "asyncio/timeouts.py"} {
		content, err := os.ReadFile(filepath.Join(string(library), name))
		testkit.Must(t, err)
		module, err := pycode.Parse(string(content))
		testkit.Must(t, err)
		statements := slices.Collect(pycode.Walk(module))
		for i := 5; i < len(statements); i += 29 {
			edited, err := extension.Apply(content, pycode.AnchorOf(module, statements[i]))
			if err != nil {
				t.Errorf("%s:%d %v", name, statements[i].Line(), err)
			}
			edits = append(edits, edit{content, edited})
		}
	}
	judge(t, edits)
}
