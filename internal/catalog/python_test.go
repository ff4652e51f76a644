package catalog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
)

// pythonCase is a project in whose files « » surround what the steps of both halves must add. All else must stay.
type pythonCase struct {
	files files
	// script is where the script is copied to, dev the development command, and refused a part of the one refusal's reason.
	script, dev, refused string
}

const emptyHead = "<html><head></head></html>"

func headWith(added string) string { return "<html><head>«" + added + "»</head></html>" }

func tagOf(src string) string { return `<script defer src="` + src + `"></script>` }

func testPythonCases(t *testing.T, cases map[string]pythonCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			text, want := files{}, files{}
			for file, marked := range c.files {
				text[file], want[file] = testkit.BeforeAndAfter(marked)
			}
			packages := surveyed(t, text).Project.Packages
			in := packages[len(packages)-1]
			script, refused := takeSteps(t, text, slices.Concat(in.Page, in.Server))
			for file := range want {
				if text[file] != want[file] {
					t.Errorf("%s is\n%s\nwant\n%s", file, text[file], want[file])
				}
			}
			if script != c.script || !strings.Contains(refused, c.refused) || (refused == "") != (c.refused == "") {
				t.Errorf("the script goes to %q, and the refusal is %q; want %q and %q", script, refused, c.script, c.refused)
			}
			if dev := strings.Join(in.Dev, " "); c.dev != "" && dev != c.dev {
				t.Errorf("the development command is %q, want %q", dev, c.dev)
			}
		})
	}
}

func takeSteps(t *testing.T, text files, steps []Step) (script, refused string) {
	t.Helper()
	for _, step := range steps {
		switch step := step.(type) {
		case Edit:
			edited, err := step.Change([]byte(text[string(step.File)]))
			testkit.Must(t, err)
			text[string(step.File)] = string(edited)
		case CopyScript:
			script = string(step.File)
		case Refusal:
			refused += step.Reason
		}
	}
	return script, refused
}

func TestPythonMisuses(t *testing.T) {
	const (
		asgi    = "from botscent.asgi import BotscentMiddleware\nfrom fastapi import FastAPI\napp = FastAPI()\n"
		ext     = "import os\nfrom botscent.flask import Botscent\nfrom flask import Flask\napp = Flask(__name__)\n"
		listed  = "MIDDLEWARE = ['botscent.django.BotscentMiddleware']\n"
		manage  = "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'settings.dev')\n"
		later   = ".venv/lib/python3.12/site-packages/botscent/"
		nothing = ""
	)
	for _, c := range []struct {
		framework string
		files     files
		want      string
	}{
		{"fastapi", files{"main.py": asgi}, "unused"},
		{"fastapi", files{"main.py": asgi + "app.add_middleware(BotscentMiddleware, transport='always')\nhttpx.Client(transport='never')"}, nothing},
		{"fastapi", files{"main.py": asgi + "app.add_middleware(\n  BotscentMiddleware, transport='never')"}, "transport-value main.py:4 writes"},
		{"fastapi", files{"main.py": "from botscent.asgi import Botscent\n"}, "export-missing main.py:1 unused"},
		{"fastapi", files{"main.py": "from botscent import BotscentMiddleware, inspect\nf(inspect)"}, "export-missing main.py:1"},
		{"fastapi", files{"main.py": "from botscent import asgi\nf(asgi.Middleware)"}, "export-missing main.py:1"},
		{"fastapi", files{"main.py": "import botscent.wsgi as w\nw.Middleware()"}, "import-unresolved main.py:1"},
		{"fastapi", files{"main.py": "import botscent.wsgi as w\nw.Middleware()", later + "wsgi.py": "class Middleware: pass\n"}, nothing},
		{"fastapi", files{"app/tests/test_a.py": "from botscent.asgi import Gone\nGone()"}, nothing},
		{"flask", files{"app.py": ext + "OFF = 'False'\nBotscent(app, transport=OFF)"}, "transport-value app.py:6"},
		{"flask", files{"app.py": ext + "Botscent(app, transport=os.getenv('T', 'no'))"}, "transport-value app.py:5"},
		{"flask", files{"app.py": ext + "Botscent(app, transport=os.getenv('T', 'no') == 'yes')\nBotscent(app, transport='')"}, nothing},
		{"flask", files{"app.py": ext + "scent = Botscent()"}, "unused"},
		{"flask", files{"ext.py": "from botscent.flask import Botscent\nscent = Botscent()",
			"app.py": "from flask import Flask\nimport ext\ndef create_app():\n  app = Flask(__name__)\n  for e in (ext.scent,):\n    e.init_app(app)\n  return app"}, nothing},
		{"flask", files{"app.py": "from flask import Flask\napp = Flask(__name__)\nfor name in app.config['EXTENSIONS']:\n  import_module(name).init_app(app)",
			"ext/scent.py": "from botscent.flask import Botscent\nscent = Botscent()\ndef init_app(app):\n  scent.init_app(app)"}, nothing},
		{"flask", files{"ext.py": "from botscent.flask import Botscent\nscent = Botscent()", "app.py": "from flask import Flask\nfrom ext import scent\napp = Flask(__name__)"}, "unused"},
		{"django", files{"manage.py": strings.Replace(manage, "settings.dev", "shop.base", 1), "shop/base.py": "MIDDLEWARE = []", "shop/live.py": listed}, nothing},
		{"django", files{"shop/settings.py": "MIDDLEWARE = ['botscent.django.Botscent']\n"}, "export-missing shop/settings.py:1 writes"},
		{"django", files{"shop/settings.py": "MIDDLEWARE = []\nINSTALLED_APPS = ['botscent.django.BotscentMiddleware']\n"}, "unused"},
		{"django", files{"manage.py": manage, "settings/dev.py": "MIDDLEWARE = []", "old/settings.py": listed}, "unused"},
		{"django", files{"manage.py": manage, "settings/dev.py": "MIDDLEWARE = []", "settings/prod.py": listed}, nothing},
		{"django", files{"manage.py": manage, "settings/dev.py": listed, "settings/prod.py": "from .dev import *\nBOTSCENT_TRANSPORT = 'off'"}, "transport-value settings/prod.py:2 writes"},
	} {
		result := surveyed(t, c.files.with(files{"requirements.txt": "botscent\n" + c.framework})).Project
		var got []string
		for _, found := range result.Packages[0].Misuses {
			if got = append(got, fmt.Sprintf("%s %s:%d", found.Code, found.File, found.Line)); edits(found.Steps) {
				takeSteps(t, c.files, found.Steps)
				got = append(got, "writes")
			}
		}
		if result.Imports[0].Unused {
			got = append(got, "unused")
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%v: got %q, want %q", c.files, got, c.want)
		}
		if slices.Contains(got, "writes") && surveyed(t, c.files.with(files{"requirements.txt": c.framework})).Project.Packages[0].Misuses != nil {
			t.Errorf("the steps leave the fault in %v", c.files)
		}
	}
}
