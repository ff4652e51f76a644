package templates

import (
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/projectscan/internal/files"
)

func TestBases(t *testing.T) {
	const page, child = "<html><head></head><body></body></html>", `{% extends "base.html" %}{% block body %}{% endblock %}`
	for name, c := range map[string]struct {
		files testkit.Files
		want  string
	}{
		"a base, its children, and a page of its own": {testkit.Files{"v/base.html": page, "v/a/home.html": child, "v/login.html": page, "v/_row.html": "<tr>"}, "v/base.html v/login.html"},
		"the first folder hides the second":           {testkit.Files{"v/base.html": page, "w/base.html": page, "w/blog/base.html": page}, "v/base.html w/blog/base.html"},
		"no letters, prints or server errors": {testkit.Files{"v/emails/base.html": page, "v/reset_email.html": page, "v/welcome.html": "<!--[if mso]>" + page,
			"v/invoice.html": "<style>@page {}</style>" + page, "v/500.html": page}, ""},
		"a base over a package's": {testkit.Files{"v/base.html": `{% extends "bootstrap/base.html" %}{% block scripts %}{{ super() }}{% endblock %}`, "v/home.html": child,
			"v/admin/base_site.html": `{% extends "admin/base.html" %}{% block extrahead %}<link>{% endblock %}`}, "v/base.html"},
		"a partial that heads share": {testkit.Files{"v/pages/a.ejs": "<head><%- include('../partials/head'); %></head>", "v/pages/b.ejs": "<head><% include ../partials/head %></head>",
			"v/pages/c.ejs": "<head><% if (a) { %><%- include('../partials/head') %><% } %></head>", "v/partials/head.ejs": "<meta>"}, "v/pages/c.ejs v/partials/head.ejs"},
		"a partial that is the head": {testkit.Files{"v/layouts/main.hbs": "<!doctype html><html>{{> head}}<body>{{{body}}}", "v/partials/head.hbs": "<head></head>", "v/home.hbs": "<h1>"}, "v/partials/head.hbs"},
		"Pug":                        {testkit.Files{"v/layout.pug": "html\n  head\n    title\n", "v/index.pug": "extends layout\nblock a\n  header\n", "v/row.pug": "tr\n"}, "v/layout.pug"},
	} {
		dir := t.TempDir()
		testkit.Write(t, dir, c.files)
		if got := strings.Join(Bases(files.Disk(dir), "v", "w"), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
