package catalog

import "testing"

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
		"no name": {refused: "no name", files: project(files{
			"main.py": imports + "def create_app():\n  return FastAPI()\n",
		})},
	})
}
