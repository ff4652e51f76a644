package catalog

import "testing"

func TestDjangoMiddleware(t *testing.T) {
	const ours = "'botscent.django.BotscentMiddleware'"
	named := func(module string) string {
		return "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', '" + module + "')\n"
	}
	project := func(more files) files {
		return files{"requirements/base.txt": "Django", "manage.py": named("shop.settings")}.with(more)
	}
	testPythonCases(t, map[string]pythonCase{
		"a package of settings": {dev: "python manage.py runserver", files: project(files{
			"shop/settings/__init__.py": "if os.getenv('PROD'):\n  from .prod import *\nelse:\n  from .dev import *\ntry:\n  from .local import *\nexcept ImportError:\n  pass\n",
			"shop/settings/base.py":     "MIDDLEWARE = («" + ours + ", »'a',)\n", "shop/settings/prod.py": "from .base import *\nMIDDLEWARE = ('cache',) + MIDDLEWARE\n",
			"shop/settings/dev.py": "from .base import *\nfrom .base import MIDDLEWARE\nMIDDLEWARE += ('toolbar',)\n", "old/settings.py": "MIDDLEWARE = []", "old/wsgi.py": named("old.settings"),
		})},
		"a list each for development and production": {files: project(files{
			"shop/settings.py": "MIDDLEWARE = [«" + ours + ", »'a']", "shop/live.py": "from shop.settings import *\nMIDDLEWARE = [«" + ours + ", »'b']", "shop/wsgi.py": named("shop.live"),
		})},
		"positions that other settings count on": {files: project(files{
			"shop/settings.py": "MIDDLEWARE = ['security', «" + ours + ", »'session']", "shop/production.py": "from .settings import *\nMIDDLEWARE.insert(1, 'whitenoise')",
		})},
		"a list that is built in steps": {files: project(files{
			"shop/settings.py": "MIDDLEWARE = ['a']\nif DEBUG:\n  MIDDLEWARE.insert(0, 'b')\nelse:\n  pass\n«\nMIDDLEWARE = [" + ours + ", *MIDDLEWARE]\n»A = 1\n",
		})},
		"a list in each branch": {files: project(files{
			"shop/settings.py": "if DEBUG:\n  MIDDLEWARE = (1,)\nelse:\n  MIDDLEWARE = (2,)\n«\nMIDDLEWARE = (" + `"botscent.django.BotscentMiddleware"` + ", *MIDDLEWARE)\n»",
		})},
		"a list in each case": {files: project(files{
			"shop/settings.py": "match ENV:\n  case 'live':\n    MIDDLEWARE = ['a']\n  case _:\n    MIDDLEWARE = ['b']\n«\nMIDDLEWARE = [" + ours + ", *MIDDLEWARE]\n»",
		})},
		"a list that a function returns": {files: project(files{
			"shop/settings.py": "def own(name):\n  return ['shop.' + name]\nMIDDLEWARE = own('a')\n«MIDDLEWARE = [" + ours + ", *MIDDLEWARE]\n»BACKENDS = own('b')\n",
		})},
		"a second list in the first branch only": {files: project(files{
			"shop/settings.py": "MIDDLEWARE = ['a']\nif DEBUG:\n  MIDDLEWARE = ['b']\nelse:\n  SECURE = True\n«\nMIDDLEWARE = [" + ours + ", *MIDDLEWARE]\n»",
		})},
		"a list in a handler too": {files: project(files{
			"shop/settings.py": "try:\n  import noise\n  MIDDLEWARE = ['a']\nexcept ImportError:\n  MIDDLEWARE = ['b']\n«\nMIDDLEWARE = [" + ours + ", *MIDDLEWARE]\n»",
		})},
		"settings that a handler imports": {files: project(files{
			"shop/settings.py": "try:\n  from .local import *\nexcept ImportError:\n  from .usual import *\n",
			"shop/local.py":    "MIDDLEWARE = [«" + ours + ", »'a']", "shop/usual.py": "MIDDLEWARE = [«" + ours + ", »'b']",
		})},
		"local settings that a deployment may lack": {files: project(files{
			"shop/settings.py": "MIDDLEWARE = [«" + ours + ", »'a']\ntry:\n  from .local import *\nexcept ImportError:\n  pass\n", "shop/local.py": "MIDDLEWARE = [«" + ours + ", »'b']",
		})},
		"a constant that another setting shares": {files: project(files{
			"shop/settings.py": "EXTRA = []\nMIDDLEWARE = EXTRA + ['a']\n«MIDDLEWARE = [" + ours + ", *MIDDLEWARE]\n»BACKENDS = EXTRA + ['b']\n",
		})},
		"a constant that gets another first item": {files: project(files{
			"shop/settings.py": "CORE = ['a']\nif A:\n  CORE.insert(0, 'cache')\nMIDDLEWARE = CORE\n«MIDDLEWARE = [" + ours + ", *MIDDLEWARE]\n»",
		})},
		"production's list from development's, under another name": {files: project(files{
			"shop/settings.py": "MIDDLEWARE = [«" + ours + ", »'a']", "shop/live.py": "from . import settings\nMIDDLEWARE = settings.MIDDLEWARE + ['b']", "shop/wsgi.py": named("shop.live"),
		})},
		"a sum of constants": {files: project(files{"shop/settings.py": "CORE = [«" + ours + ", »'a']\nOWN = ['b']\nMIDDLEWARE = CORE + OWN\n"})},
		"settings in parts": {files: project(files{
			"shop/settings/__init__.py": "from split_settings.tools import include, optional\ninclude('parts/*.py', optional('local.py'))", "shop/settings/parts/web.py": "MIDDLEWARE = [«" + ours + ", »'a']",
		})},
		"settings as classes": {files: project(files{
			"manage.py": named("shop.settings") + "os.environ.setdefault('DJANGO_CONFIGURATION', 'Local')",
			"shop/settings.py": "class Common(Configuration):\n  MIDDLEWARE = [«" + ours + ", »'a']\nclass Local(Common):\n  MIDDLEWARE = Common.MIDDLEWARE + ['b']\n" +
				"class Live(Common):\n  MIDDLEWARE = Common.MIDDLEWARE + ['c']\n",
			"shop/wsgi.py": named("shop.settings") + "os.environ.setdefault('DJANGO_CONFIGURATION', 'Live')",
		})},
		"manage.py in a folder": {dev: "python src/manage.py runserver", files: files{
			"pyproject.toml": "[project]\ndependencies = ['wagtail']", "src/manage.py": named("shop.settings"), "src/shop/settings.py": "MIDDLEWARE = [«" + ours + ", »'a']",
		}},
		"a program beside manage.py": {files: project(files{
			"manage.py": named("shop.settings") + "if __name__ == '__main__':\n  main()", "__main__.py": "MIDDLEWARE = ['a']", "shop/settings.py": "MIDDLEWARE = [«" + ours + ", »'a']",
		})},
		"a list that only running gives": {refused: "MIDDLEWARE", files: project(files{"shop/settings.py": "MIDDLEWARE = os.environ['M'].split()"})},
		"settings that only running chooses": {refused: "DJANGO_SETTINGS_MODULE", files: project(files{
			"manage.py": "os.environ['DJANGO_SETTINGS_MODULE'] = choose()", "settings/a.py": "MIDDLEWARE = []", "settings/b.py": "MIDDLEWARE = []",
		})},
	})
}

func TestDjangoPages(t *testing.T) {
	tagged := headWith("{% load static %}" + tagOf("{% static 'botscent.js' %}"))
	project := func(settings string, more files) files {
		return files{
			"requirements.txt": "Django", "manage.py": "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'config.settings')",
			"config/settings.py": "import os\nfrom pathlib import Path\nMIDDLEWARE = [«'botscent.django.BotscentMiddleware'»]\nSTATIC_URL = 'static/'\n" +
				"BASE = Path(__file__).resolve(strict=True).parent.parent\nINSTALLED_APPS = ['django.contrib.staticfiles']\n" + settings,
		}.with(more)
	}
	const inApps = "TEMPLATES = [{'APP_DIRS': True}]\n"
	testPythonCases(t, map[string]pythonCase{
		"paths from constants": {script: "shop/static/botscent.js", files: project(
			"APPS = BASE / 'shop'\nTEMPLATES = [{'DIRS': []}]\nTEMPLATES[0]['DIRS'] += [str(APPS / 'templates')]\n"+
				"STATICFILES_DIRS = [('x', 'vendor'), f'{BASE}/front/dist', os.path.join(os.path.dirname(__file__), os.pardir, 'shop', 'static')]",
			files{"shop/templates/base.html": tagged, "templates/base.html": emptyHead, "shop/static/a.css": "", "front/dist/a.css": "", "vendor/a.css": ""})},
		"an app's folders": {script: "blog/static/botscent.js", files: project(inApps+"STATIC_ROOT = BASE / 'static'\nINSTALLED_APPS += ['shop', 'blog.apps.BlogConfig']",
			files{"shop/__init__.py": "", "blog/apps.py": "", "blog/templates/blog/base.html": tagged, "static/a.css": "", "unused/templates/base.html": emptyHead})},
		"a template for mail": {script: "shop/static/botscent.js", files: project(inApps+"INSTALLED_APPS += ['shop']", files{
			"shop/__init__.py": "body = render_to_string('welcome.html')\nrender(request, 'home.html')", "shop/templates/welcome.html": emptyHead, "shop/templates/home.html": tagged})},
		"Jinja": {script: "s/botscent.js", files: project("TEMPLATES = [{'BACKEND': 'django.template.backends.jinja2.Jinja2', 'DIRS': ['views']}]\nSTATICFILES_DIRS = ['s']",
			files{"views/base.html": headWith(tagOf("/static/botscent.js"))})},
		"no folder that is served": {files: project("TEMPLATES = [{'DIRS': [BASE / 'templates']}]", files{"templates/base.html": emptyHead, "static/a.css": ""})},
		"a folder that only running gives": {refused: "STATICFILES_DIRS", files: project("TEMPLATES = [{'DIRS': [BASE / 'templates']}]\nSTATICFILES_DIRS = [os.getenv('S', 'static')]",
			files{"templates/base.html": emptyHead, "static/a.css": ""})},
	})
}
