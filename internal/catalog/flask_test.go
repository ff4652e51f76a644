package catalog

import "testing"

func TestFlask(t *testing.T) {
	const imports = "«from botscent.flask import Botscent\n»from flask import Flask\n"
	const plain = "from flask import Flask\napp = Flask(__name__)\n"
	const served = imports + "app = Flask(__name__)\n«Botscent(app)\n»"
	tagged := headWith(tagOf("{{ url_for('static', filename='botscent.js') }}"))
	project := func(more files) files { return files{"requirements.txt": "Flask"}.with(more) }
	testPythonCases(t, map[string]pythonCase{
		"a factory in a package": {script: "src/shop/static/botscent.js", dev: "python -m flask --app src/shop:create_app run", files: project(files{
			"src/shop/__init__.py":         imports + "def create_app(config=None):\n  shop = Flask(__name__)\n«  Botscent(shop)\n»  shop.before_request(guard)\n  return shop\n",
			"src/shop/templates/base.html": tagged, "src/shop/tests/test_a.py": plain, "docs/conf.py": plain,
		})},
		"the one that .flaskenv names": {dev: "python -m flask --app blog.py:app run", files: project(files{
			".flaskenv": "FLASK_APP=blog.py\n", "blog.py": "from web import app\n", "web/__init__.py": served, "app.py": plain,
		})},
		"the one that the Procfile's web runs": {files: project(files{
			"Procfile": "worker: gunicorn app:app\nweb: gunicorn -b 0.0.0.0:$PORT 'shop.web:make()'\n", "app.py": plain,
			"shop/web.py": imports + "def make():\n  app = Flask('shop')\n«  Botscent(app)\n»  return app\n",
		})},
		"a dispatcher in wsgi.py": {dev: "python -m flask --app front.py:app run", files: project(files{
			"wsgi.py": "from werkzeug.middleware.dispatcher import DispatcherMiddleware\nimport front, app\napplication = DispatcherMiddleware(front.app, {'/a': app.app})", "front.py": served, "app.py": plain,
		})},
		"a subclass with folders of its own": {script: "web/public/botscent.js", files: project(files{
			"shop/base.py": "import flask\nclass Shop(flask.Flask):\n  def __init__(self, *args, **options):\n    super().__init__(*args, static_folder='../web/public', **options)\n",
			"shop/web.py":  "from .base import Shop\n«from botscent.flask import Botscent\n»site = Shop(__name__, template_folder='views')\n«Botscent(site)\n»", "shop/views/base.html": tagged, "shop/templates/base.html": emptyHead,
		})},
		"a subclass that updates its options": {script: "client/botscent.js", files: project(files{
			"app.py": imports + "class Shop(Flask):\n  def __init__(self, **options):\n    options.update({'static_folder': 'client'})\n    super().__init__(__name__, **options)\n" +
				"app = Shop()\n«Botscent(app)\n»", "templates/base.html": tagged,
		})},
		"a blueprint's templates": {script: "static/botscent.js", files: project(files{
			"app.py":            served + "from pages import pages\napp.register_blueprint(pages)",
			"pages/__init__.py": "from flask import Blueprint\npages = Blueprint('pages', __name__, template_folder='html')", "pages/html/base.html": tagged,
		})},
		"named after its package, beside an extension": {script: "shop/static/botscent.js", dev: "python -m flask --app shop/web.py:site run", files: project(files{
			"shop/__init__.py": "", "shop/web.py": imports + "import orm\nsite = Flask(__name__.split('.')[0])\n«Botscent(site)\n»db = orm.Database(site)", "shop/templates/base.html": tagged,
		})},
		"a static page": {script: "www/botscent.js", files: project(files{
			"app.py": imports + "app = Flask(__name__, '', 'www')\n«Botscent(app)\n»", "www/index.html": headWith(tagOf("/botscent.js")),
		})},
		"no static folder":   {files: project(files{"app.py": imports + "app = Flask(__name__, static_folder=None)\n«Botscent(app)\n»", "templates/base.html": emptyHead})},
		"a bundler's folder": {files: project(files{"app.py": imports + "app = Flask(__name__, static_folder='ui/dist')\n«Botscent(app)\n»", "ui/dist/index.html": emptyHead})},
		"a folder that only running gives": {refused: "static_folder", files: project(files{
			"app.py": imports + "app = Flask(__name__, **options())\n«Botscent(app)\n»", "templates/base.html": emptyHead,
		})},
		"one in a handler too": {script: "static/botscent.js", files: project(files{
			"app.py": imports + "try:\n  app = Flask(__name__)\n«  Botscent(app)\n»except OSError:\n  app = Flask(__name__, static_folder=None)\n«  Botscent(app)\n»", "templates/base.html": tagged,
		})},
		"two, and nothing says which": {refused: "a.py and b.py", files: project(files{"a.py": plain, "b.py": plain})},
	})
}

func TestATagThatPointsOutsideTheStaticFolder(t *testing.T) {
	site := surveyed(t, files{"requirements.txt": "flask", "app.py": "import flask\napp = flask.Flask(__name__)"})
	wantPlan(t, site.ServeScript("/botscent.js"), "", "src to /static/botscent.js, and see that static has that file, from package/dist")
	wantPlan(t, site.ServeScript("/static/js/botscent.js"), "static/js/botscent.js", "npm pack botscent")
}

func TestTheAdviceHasTheNonceThatTheEditWrites(t *testing.T) {
	site := surveyed(t, files{
		"requirements.txt": "flask", "app.py": "import flask\napp = flask.Flask(__name__)",
		"templates/base.html": `<head><script nonce="{{ csp_nonce() }}"></script></head>`,
	})
	wantPlan(t, site.PageHalf(), "static/botscent.js templates/base.html", `}}" nonce="{{ csp_nonce() }}"></script> to the head`)
}
