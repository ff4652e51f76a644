package python

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
)

type memory map[string]string

func (m memory) Files() []string { return slices.Sorted(maps.Keys(m)) }

func (m memory) Read(file string) (string, error) {
	if text, exists := m[file]; exists {
		return text, nil
	}
	return "", fs.ErrNotExist
}

// show writes "?" for what is unknown, and a path from the project's root with "@".
func show(value Value) string {
	switch value := Follow(value).(type) {
	case nil:
		return "?"
	case Text:
		return strings.Replace(string(value), projectRoot, "@", 1)
	case *Collection:
		var items []string
		for _, item := range value.Items {
			items = append(items, show(item))
		}
		return "[" + strings.Join(items, " ") + map[bool]string{true: " …"}[value.Open] + "]"
	case *Object:
		return value.Class + "()"
	case Imported:
		return value.Name
	default:
		return fmt.Sprint(value)
	}
}

var programs = map[string]string{
	"import os.path as p\nX = p.join(p.dirname(p.dirname(p.abspath(__file__))), 'a')":      "@/a",
	"import pathlib\nB = pathlib.Path(__file__).resolve().parents[0]\nX = f'{B}/a' + '/b'": "@/shop/a/b",
	"import environ\nX = (environ.Path(__file__) - 2).path('a')('b')":                      "@/a/b",
	"from .base import *\nX += ['b']\nX.append(NAME)\nX.remove('a')":                       "[b base]",
	"from shop import base\nX = [*base.X, *unknown]":                                       "[a …]",
	"from . import NAME as X":                                                                                          "package",
	"from . import base as X":                                                                                          ".base",
	"X = ['a']\nif b:\n  X = ['c', 'a']":                                                                               "[a …]",
	"X = 'a'\nif b:\n  X = 'c'":                                                                                        "?",
	"X = 'a'\nif b:\n  X = 'c'\n  raise D":                                                                             "a",
	"if a:\n  X = 'a'\nelif b:\n  X = 'a'\nelse:\n  X = 'a'":                                                           "a",
	"try:\n  from .gone import *\n  X = 'a'\nexcept ImportError:\n  X = 'b'":                                           "a",
	"X = 'a'\nif TYPE_CHECKING:\n  X = 'b'":                                                                            "a",
	"X = 'a'\ndel X":                                                                                                   "?",
	"import os\nX = os.environ.get('A', 'a') + 'b'":                                                                    "?",
	"X = 'a' if b else 'c'":                                                                                            "?",
	"def f(a, *b, c='c', **d):\n  return [a, *b, c, d['e']]\nX = f('a', 'b', e='e')":                                   "[a b c e]",
	"def f():\n  return f()\nX = f()":                                                                                  "?",
	"class A:\n  b = 'b'\nclass C(A):\n  def d(self):\n    return self.b\nX = C().d()":                                 "b",
	"import web\nclass A(web.App): pass\nclass B(Mixin, A): pass\nX = B()":                                             "web.App()",
	"from web import *\nX = App()":                                                                                     "web.App()",
	"import os\nat = lambda *parts: os.path.join('a', *parts)\nX = at('b', 'c')":                                       "a/b/c",
	"X = [__name__.split('.')[0], __package__]":                                                                        "[shop shop]",
	"X = 'a'\nif not TYPE_CHECKING:\n  X = 'b'":                                                                        "?",
	"match a:\n  case 1:\n    X = 'a'\n  case _:\n    X = 'b'":                                                         "?",
	"X = 'a'\nmatch a:\n  case 1:\n    X = 'b'\n  case _:\n    X = 'b'":                                                "b",
	"X = ['a', 'b'] if c else ['d', 'b']":                                                                              "[? b]",
	"D = {'a': 'a'}\nD.update({'a': 'b'}, c='c')\nX = [D['a'], D['c']]":                                                "[b c]",
	"D = {'a': 'a'}\nD.setdefault('a', 'b')\nD.setdefault('c', 'c')\nX = [D['a'], D['c']]":                             "[a c]",
	"def f(a='a', b='b'):\n  return [a, b]\nD = dict(a='c', b='d')\nD.pop('a')\nX = f(**D)":                            "[a d]",
	"def f(a='a'):\n  return a\nD = {}\nD.update(unknown)\nX = f(**D)":                                                 "?",
	"class A:\n  @staticmethod\n  def f(a):\n    return a\nX = A().f('a')":                                             "a",
	"class A:\n  def f(self):\n    return 'a'\nclass B(A):\n  def f(self):\n    return super().f() + 'b'\nX = B().f()": "ab",
	"X = []\nfor a in ('a', 'b'):\n  X.append(a)":                                                                      "[a b]",
	"D = {'a': ['b']}\nD['a'] += ['c']\nX, Y = {**D}['a'], 1":                                                          "[b c]",
}

func shop(settings string) *Program {
	return Open(memory{"shop/settings.py": settings, "shop/base.py": "X = ['a']\nNAME = 'base'\nif __name__ == '__main__':\n  NAME = 'run'", "shop/__init__.py": "from . import base\nNAME = 'package'"}, ".")
}

func TestValues(t *testing.T) {
	for code, want := range programs {
		if got := show(shop(code).Run("shop/settings.py").Get("X")); got != want {
			t.Errorf("%s\ngives %s, want %s", code, got, want)
		}
	}
}

func TestPathsStayInTheProject(t *testing.T) {
	for value, want := range map[Value]string{
		Text(projectRoot + "/a/../b"): "b", Text(projectRoot): ".", Text(`c\d`): "web/c/d", Text("../c"): "c",
		Text(projectRoot + "/../b"): "", Text("/srv/static"): "", Text("../../c"): "", Text(`C:\a`): "", None: "",
	} {
		if got, known := Path(value, "web"); known != (want != "") || known && got != want {
			t.Errorf("%q: got %q, %t; want %q", value, got, known, want)
		}
	}
}

func TestCodeThatGrowsWithoutEndIsCutShort(t *testing.T) {
	calls := "def f0(): pass\n"
	for i := 1; i < 40; i++ {
		calls += fmt.Sprintf("def f%d():\n  f%d()\n  f%d()\n", i, i-1, i-1)
	}
	p := shop("X = ['a']\nY = 'a'\n" + strings.Repeat("X = X + X\nY = Y + Y\n", 80) + calls + "f39()")
	if text := p.Run("shop/settings.py").Get("Y"); text != nil || !p.GaveUp {
		t.Errorf("Y is %.20v, and GaveUp %t", text, p.GaveUp)
	}
}

func FuzzServed(f *testing.F) {
	f.Add("import web\ntry:\n  app = web.App()\n  if not f(app)[0].g(a and await h(app)): pass\nexcept E:\n  app = web.App()\n")
	for code := range programs {
		f.Add(code + "\nimport web\napp = web.App(X)\nif a:\n  app.add(X)\n")
	}
	f.Fuzz(func(t *testing.T, code string) {
		if app, err := shop(code).Served("web.App"); err == nil {
			app.Import()
			app.Fallbacks("add")
			if place, _, found := app.After("add"); found && place.Anchor().Find(place.Statements()) != place.Statement {
				t.Error("the place is no statement of its module")
			}
		}
	})
}
