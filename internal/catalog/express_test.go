package catalog

import "testing"

func TestExpressInstall(t *testing.T) {
	const (
		load   = "const express = require('express')\n"
		made   = load + "const app = express()\n"
		layout = "doctype html\nhtml\n  head\n    title Shop\n  body\n"
	)
	express := depending("express")
	installs{
		"behind its entry": {
			express.running("node ./bin/www").with(files{
				"bin/www": "require('http').createServer(require('../lib/web'))", "www/index.html": "",
				"lib/web.js": load + "const path = require('path')\nconst site = express()\nsite.use('/files', express.static(path.join(__dirname, '..', 'www')))\nmodule.exports = site",
			}),
			"lib/web.js www/botscent.js www/index.html", "const { botscent } = require('botscent/express')",
		},
		"from a factory": {
			express.with(files{
				"index.js": "const server = require('./make')()\nserver.listen(80)", "test/a.js": made,
				"make.js": load + "module.exports = function () {\n  const web = express()\n  web.get('/', f)\n  return web\n}",
			}),
			"make.js", "web.use(botscent())",
		},
		"in a class": {
			express.running("node dist/boot.js").with(files{"src/boot.ts": "import './web'", "src/web.ts": "import express from 'express'\nclass Web { constructor() {\n this.app = express()\n } }"}),
			"src/web.ts", "this.app.use(botscent())",
		},
		"in a class's field": {
			express.with(files{"src/app.ts": "import express from 'express'\nexport class Web { app: Application = express() }"}), "src/app.ts", "directly onto express()",
		},
		"in a chain without a name": {
			express.with(files{"index.js": load + "express().use(express.static('public')).listen(80)", "views/base.pug": layout}),
			"index.js public/botscent.js views/base.pug", "directly onto express()",
		},
		"with another mounted in it": {
			express.with(files{"app.js": made + "module.exports = app", "server.js": load + "const outer = express()\nouter.use('/api', require('./app'))\nouter.listen(80)"}),
			"server.js", "outer.use(",
		},
		"where no entry leads": {express.with(files{"lib/http/boot.js": made, "scripts/preview.js": made, "lib/tests/a.js": made}), "lib/http/boot.js", ""},
		"only a mock":          {express.with(files{"mocks/api.js": made}), "", "before the routes"},
		"two that are alike":   {express.with(files{"lib/a.js": load + "const a = express(), b = express()\na.listen(1)\nb.listen(2)"}), "", ""},
		"views": {
			express.with(files{
				"app.js":         made + "app.set('views', __dirname + '/pages')\napp.use('/up', express.static('uploads'))\napp.use('/lib', express.static('node_modules/a'))\napp.use(express.static('public'))",
				"pages/base.pug": layout, "pages/home.pug": "extends base", "views/old.pug": layout, "uploads/a": "", "node_modules/a/a.js": "",
			}),
			"app.js pages/base.pug public/botscent.js", `script(defer src="/botscent.js")`,
		},
		"views that Nunjucks is given": {
			express.with(files{"app.js": made + "nunjucks.configure('pages', { express: app })\napp.use(express.static('public'))", "pages/base.njk": "<html><head></head></html>"}),
			"app.js pages/base.njk public/botscent.js", "",
		},
		"views, and nothing static": {express.with(files{"app.js": made, "views/base.pug": layout, "public/a.css": ""}), "app.js", "app.use(express.static('public'))"},
		"a build's output": {
			express.with(files{"app.js": made + "app.use(express.static('client/build'))", "client/package.json": `{"dependencies": {"react-scripts": "5"}}`, "client/build/index.html": "", "client/public/index.html": ""}),
			"app.js client/public/botscent.js client/public/index.html", "",
		},
	}.run(t)
}

func TestPagesOfAnApplicationThatHasTheAdapter(t *testing.T) {
	site := surveyed(t, depending("express").with(files{
		"app.js":         "const app = require('express')()\napp.use(require('botscent/express').botscent())\nrequire('./setup')(app)",
		"setup/index.js": "module.exports = (app) => require('./files')(app)",
		"setup/files.js": "module.exports = (app) => app.use(express.static('www'))", "www/index.html": "",
	}))
	wantPlan(t, site.PageHalf(), "www/botscent.js www/index.html", "")
}
