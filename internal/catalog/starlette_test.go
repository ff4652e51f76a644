package catalog

import (
	"strings"
	"testing"
)

func TestFastAPIAndStarlette(t *testing.T) {
	const ours = "«from botscent.asgi import BotscentMiddleware\n»"
	const imports = "from fastapi import FastAPI\nfrom fastapi.staticfiles import StaticFiles\nfrom fastapi.templating import Jinja2Templates\n"
	const added = "app.add_middleware(BotscentMiddleware)\n"
	project := func(more files) files {
		return files{"requirements.txt": "fastapi[standard]\nflask"}.with(more)
	}
	testPythonCases(t, map[string]pythonCase{
		"a backend folder, with middleware under a condition": {dev: "python -m uvicorn app.main:app", files: files{
			"backend/pyproject.toml": "[project]\ndependencies = ['fastapi']", "backend/Dockerfile": `CMD ["fastapi", "run", "app/main.py"]`, "backend/app/core.py": "",
			"backend/app/main.py":                      ours + imports + "from app.core import settings\napp = FastAPI()\nif settings.origins:\n  app.add_middleware(Cors)\n«\n" + added + "»app.include_router(r)\n",
			"backend/app/email-templates/build/a.html": emptyHead,
		}},
		"a decorator, and a block that no server imports": {files: project(files{
			"main.py": ours + imports + "app = FastAPI()\n@app.middleware('http')\nasync def f(request, call):\n  return 1\n«\n\n" + added + "»if __name__ == '__main__':\n  app.add_middleware(A)\n  run(app)\n",
		})},
		"a helper that adds middleware": {dev: "python -m uvicorn shop.web:create_app --factory --app-dir src", files: project(files{
			"src/shop/__init__.py": "", "src/shop/setup.py": "def guard(api):\n  api.add_middleware(Auth)\n",
			"src/shop/web.py": ours + imports + "from shop import setup\ndef create_app():\n  app = FastAPI()\n  setup.guard(app)\n«  " + added + "»  return app\n",
		})},
		"middleware after the factory, and a wrapper after that": {files: project(files{
			"factory.py": imports + "def make():\n  api = FastAPI()\n  return api\n",
			"web.py":     ours + "from factory import make\nfrom sentry import Wrap\napp = make()\napp.add_middleware(A)\n«" + added + "»app = Wrap(app)\n",
		})},
		"one factory for the application and what it mounts": {files: project(files{
			"main.py": ours + imports + "def make():\n  one = FastAPI()\n  return one\nadmin = make()\napp = make()\n«" + added + "»app.mount('/admin', admin)\n",
		})},
		"mounted applications": {dev: "python -m uvicorn shop.site:app", files: project(files{
			"shop/main.py": imports + "app = FastAPI()", "shop/app.py": "from flask import Flask\napp = Flask(__name__)",
			"shop/site.py": ours + imports + "from a2wsgi import WSGI\nfrom . import main\nfrom .app import app as old\napp = FastAPI()\n«" + added + "»app.mount('/v1', main.app)\napp.mount('/old', WSGI(old))\n",
		})},
		"one in each branch": {files: project(files{
			"main.py": ours + imports + "if LIVE:\n  app = FastAPI(docs_url=None)\nelse:\n  app = FastAPI()\n«\n" + added + "»",
		})},
		"one that a class holds": {files: project(files{
			"main.py": ours + imports + "class Server:\n  def __init__(self):\n    self.app = FastAPI()\n    self.guard()\n«    self." + added + "»  def guard(self):\n    self.app.add_middleware(A)\napp = Server().app\n",
		})},
		"templates in another module": {script: "app/static/botscent.js", files: project(files{
			"app/main.py":  ours + imports + "app = FastAPI()\n«" + added + "»app.mount('/media', StaticFiles(directory='media'))\napp.mount('/s/', StaticFiles(directory='app/static'), name='files')\n",
			"app/views.py": imports + "from pathlib import Path\nviews = Jinja2Templates(Path(__file__).parent / 'html')", "media/a.png": "", "app/static/a.css": "",
			"app/html/base.html": headWith(tagOf("/s/botscent.js")), "app/html/own.html": "<head><link href=\"{{ url_for('files', path='a.css') }}\">«" + tagOf("{{ url_for('files', path='botscent.js') }}") + "»</head>",
		})},
		"templates, and no folder that is served": {files: project(files{
			"main.py": ours + imports + "app = FastAPI()\n«" + added + "»views = Jinja2Templates(directory='templates')", "templates/base.html": emptyHead, "static/a.css": "",
		})},
		"Starlette's routes": {script: "site/botscent.js", files: files{
			"requirements.txt": "starlette", "site/index.html": headWith(tagOf("/botscent.js")),
			"app.py": ours + "from starlette.applications import Starlette\nfrom starlette import routing, staticfiles\n" +
				"routes = [routing.Mount('/', app=staticfiles.StaticFiles(directory='site', html=True))]\napp = Starlette(routes=routes, middleware=all)\n«" + added + "»",
		}},
		"middleware in the module that is served, and not where it is made": {files: project(files{
			"Procfile": "web: uvicorn main:app", "core.py": imports + "app = FastAPI()",
			"main.py": ours + "from core import app\nif A:\n  app.add_middleware(A)\n«\n" + added + "»",
		})},
		"middleware in a module that is imported for it": {files: project(files{
			"shop/__init__.py": ours + imports + "app = FastAPI()\nfrom . import guard\n«" + added + "»", "shop/guard.py": "from . import app\napp.add_middleware(A)",
		})},
		"middleware in a condition, for one that is imported": {files: project(files{
			"Procfile": "web: uvicorn main:api", "core.py": imports + "api = FastAPI()",
			"main.py": ours + "from core import api\ndef guard():\n  api.add_middleware(A)\napi.include_router(r)\nif guard():\n  pass\n«\napi.add_middleware(BotscentMiddleware)\n»",
		})},
		"middleware in a condition, all of it imported": {files: project(files{
			"Procfile": "web: uvicorn main:api", "core.py": imports + "api = FastAPI()", "guard.py": "def guard(one):\n  one.add_middleware(A)",
			"main.py": ours + "from core import api\nfrom guard import guard\napi.include_router(r)\nif guard(api):\n  pass\n«\napi.add_middleware(BotscentMiddleware)\n»",
		})},
		"middleware in a method's condition": {files: project(files{
			"main.py": ours + imports + "class Server:\n  def __init__(self):\n    self.app = FastAPI()\n    if self.guard():\n      pass\n«\n    self." + added +
				"»  def guard(self):\n    self.app.add_middleware(A)\napp = Server().app\n",
		})},
		"one in a handler too": {files: project(files{
			"main.py": ours + imports + "try:\n  app = FastAPI(lifespan=a)\n«  " + added + "»except TypeError:\n  app = FastAPI()\n«  " + added + "»",
		})},
		"middleware for the usual one and a handler's": {files: project(files{
			"main.py": ours + imports + "try:\n  app = FastAPI(lifespan=a)\nexcept TypeError:\n  app = FastAPI()\napp.add_middleware(A)\n«" + added + "»",
		})},
		"middleware in a try whose handler starts anew": {files: project(files{
			"main.py": ours + imports + "app = FastAPI()\ntry:\n  app.add_middleware(A)\nexcept Exception:\n  app = FastAPI()\n«\n" + added + "»",
		})},
		"a handler's in place of an import": {dev: "python -m uvicorn main:app", files: project(files{
			"main.py":      ours + imports + "app = FastAPI()\napp.add_middleware(A)\n«" + added + "»",
			"api/index.py": ours + imports + "try:\n  from main import app\nexcept Exception:\n  app = FastAPI()\n«  " + added + "»",
		})},
		"one that a handler returns": {files: project(files{
			"main.py": ours + imports + "def make():\n  try:\n    app = FastAPI()\n«    " + added + "»  except Exception:\n    sorry = FastAPI()\n" +
				"«    sorry.add_middleware(BotscentMiddleware)\n»    return sorry\n  return app\napp = make()\n",
		})},
		"one that a handler gives a class": {files: project(files{
			"main.py": ours + imports + "class Server:\n  def __init__(self):\n    try:\n      self.app = FastAPI(a)\n«      self." + added +
				"»    except TypeError:\n      self.app = FastAPI()\n«      self." + added + "»app = Server().app\n",
		})},
		"a handler that calls the factory again": {files: project(files{
			"main.py": ours + imports + "def make(safe):\n  app = FastAPI()\n«  " + added + "»  return app\ntry:\n  app = make(False)\nexcept Exception:\n  app = make(True)\n",
		})},
		"a handler that calls the factory again, and adds middleware": {refused: "other middleware", files: project(files{
			"main.py": imports + "def make():\n  app = FastAPI()\n  return app\ntry:\n  app = make()\nexcept Exception:\n  app = make()\n  app.add_middleware(A)\n",
		})},
		"a handler's of another framework": {refused: "another framework", files: project(files{
			"main.py": imports + "try:\n  app = FastAPI()\nexcept Exception:\n  import flask\n  app = flask.Flask(__name__)\n",
		})},
		"others that a handler and a comprehension make": {dev: "python -m uvicorn web:site", files: project(files{
			"web.py": ours + imports + "site = FastAPI()\n«site.add_middleware(BotscentMiddleware)\n»all = [FastAPI() for v in versions]\ntry:\n  run(site)\nexcept OSError:\n  run(FastAPI())\n",
		})},
		"no name": {refused: "no name", files: project(files{
			"main.py": imports + "def create_app():\n  return FastAPI()\n",
		})},
	})
}

func TestTheAdapterFollowsMiddlewareThatIsAddedInPassing(t *testing.T) {
	const start = "«from botscent.asgi import BotscentMiddleware\n»from fastapi import FastAPI\n" +
		"def guard(api):\n  api.add_middleware(Auth)\nasync def main():\n  app = FastAPI()\n"
	cases := map[string]pythonCase{}
	for _, code := range []string{
		"await guard(app)", "done = await guard(app)", "LIVE and guard(app)", "assert guard(app), 'open'", "a = 1 if guard(app) else 2",
		"[app.add_middleware(m) for m in all]", "print(not (await guard(app)))",
		"if not guard(app):\n    pass", "if a:\n    pass\n  elif (b := guard(app)) is None:\n    pass", "while guard(app) < 1:\n    pass",
		"async with a() as b, guard(app):\n    pass", "match guard(app):\n    case 1:\n      pass",
		"def own():\n    guard(app)\n  if own():\n    pass", "try:\n    import brotli\n  except ImportError:\n    guard(app)",
	} {
		gap := ""
		if strings.Contains(code, "\n") {
			gap = "\n"
		}
		cases[code] = pythonCase{files: files{
			"requirements.txt": "fastapi",
			"main.py":          start + "  " + code + "\n«" + gap + "  app.add_middleware(BotscentMiddleware)\n»  await serve(app)\nrun(main())\n",
		}}
	}
	testPythonCases(t, cases)
}
