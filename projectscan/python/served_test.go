package python

import (
	"fmt"
	"testing"
)

const (
	plainApp = "import web\napp = web.App()\n"
	factory  = "import web\ndef make():\n  site = web.App()\n  return site\n"
)

func TestServed(t *testing.T) {
	// Two applications that only a launcher tells apart.
	launched := func(file, text string) memory {
		return memory{"one.py": plainApp, "shop/two.py": plainApp + factory, file: text}
	}
	for name, c := range map[string]struct {
		files memory
		want  string
	}{
		"a Procfile":         {launched("Procfile", "worker: gunicorn one:app\nweb: serve shop.two:app"), "shop/two.py app"},
		"a factory":          {launched("start.sh", "# uvicorn one:app\nexec Uvicorn --factory \\\n  shop.two:make"), "shop/two.py make()"},
		"a command's folder": {launched("Makefile", "run:\n\tcd shop && gunicorn two:app"), "shop/two.py app"},
		"an image's top":     {launched("Dockerfile", `CMD ["serve", "two:app"]`), "shop/two.py app"},
		"a file":             {launched("Dockerfile", `ENTRYPOINT ["fastapi", "run", "one.py"]`), "one.py app"},
		"a variable":         {launched(".env", "FLASK_APP=one"), "one.py app"},
		"uWSGI":              {launched("uwsgi.ini", "[uwsgi]\n  module = one:app"), "one.py app"},
		"code that runs one": {launched("run.py", "uvicorn.run(\n  'shop.two:app')"), "shop/two.py app"},
		"a wrapper":          {launched("wsgi.py", "import one, proxy\napplication = proxy.Fix(proxy.Log(one.app))"), "wsgi.py application wrapped"},
		"no server's line": {launched("Makefile", "modules: one:app"),
			"one.py and shop/two.py each make an application, and nothing says which one is served"},
		"the usual file":        {memory{"one.py": plainApp, "main.py": plainApp}, "main.py app"},
		"not a script":          {memory{"one.py": plainApp, "scripts/app.py": plainApp}, "one.py app"},
		"not a mounted one":     {memory{"app.py": plainApp, "outer.py": plainApp + "from app import app as inner\napp.mount('/', inner)"}, "outer.py app"},
		"a factory's caller":    {memory{"a.py": factory, "b.py": "from a import make\nsite = make()"}, "b.py site"},
		"a subclass's instance": {memory{"a.py": "import web\nclass Shop(web.App): pass", "b.py": "import a\nsite = a.Shop()"}, "b.py site"},
		"made only to be run":   {memory{"a.py": "import web\nif __name__ == '__main__':\n  app = web.App()"}, "a.py "},
		"none":                  {memory{"a.py": "import web", "tests/a.py": plainApp}, "no file makes an application"},
	} {
		app, err := Open(c.files, ".").Served("web.App")
		got := app.File + " " + app.Name
		switch {
		case err != nil:
			got = err.Error()
		case app.Factory:
			got += "()"
		case app.Wrapped:
			got += " wrapped"
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// Each case wants the name, and the line of the statement that the adapter follows.
func TestAfter(t *testing.T) {
	for code, want := range map[string]string{
		"app = App()\napp.other()":                                                      "app 2",
		"app = App()\napp.add(a)\napp.add(b)\napp.other()":                              "app 4",
		"app = App()\nfor a in b:\n  if a:\n    app.add(a)":                             "app 3",
		"if a:\n  app = App()\n  app.add(a)":                                            "app 4",
		"app = App()\nmatch a:\n  case 1:\n    app.add(a)":                              "app 3",
		"match a:\n  case 1:\n    app = App(1)\n  case _:\n    app = App(2)":            "app 2",
		"app = App()\nif __name__ == '__main__':\n  app.add(a)":                         "app 2",
		"def f(b):\n  b.add(a)\n  return Wrap(b)\napp = App()\napp = f(app)":            "b 3",
		"def make_app():\n  b = App()\n  if a:\n    b.add(a)\n    return b\n  return b": "none",
		"def make_app():\n  return (lambda b: b.add(a) or b)(App())\nmake_app()":        "none",
	} {
		app, err := Open(memory{"app.py": "from web import App, Wrap\n" + code}, ".").Served("web.App")
		if err != nil {
			t.Fatalf("%s\n%v", code, err)
		}
		got := "none"
		if place, name, found := app.After("add"); found {
			got = fmt.Sprint(name, " ", place.Statement.Line())
		}
		if got != want {
			t.Errorf("%s\ngot %s, want %s", code, got, want)
		}
	}
}

func TestImport(t *testing.T) {
	for want, files := range map[string]memory{
		"main from api":        {"api/main.py": plainApp},
		"shop.main from src":   {"src/shop/main.py": plainApp, "src/shop/__init__.py": ""},
		"shop from .":          {"shop/__init__.py": plainApp},
		"api.main from .":      {"api/main.py": plainApp + "from api import views", "api/views.py": ""},
		"api.v1.main from src": {"src/api/v1/main.py": plainApp + "from .. import views"},
	} {
		app, err := Open(files, ".").Served("web.App")
		if err != nil {
			t.Fatal(want, err)
		}
		if module, root := app.Import(); module+" from "+root != want {
			t.Errorf("got %s from %s, want %s", module, root, want)
		}
	}
}
