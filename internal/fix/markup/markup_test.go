package markup

import (
	"strings"
	"testing"

	"botscent/internal/base/testkit"
)

// In each sample « » surround what the edit adds, and TAG stands for the tag.
func TestAddScriptTag(t *testing.T) {
	const static = "{% static 'botscent.js' %}"
	for _, c := range []struct{ file, src, marked string }{
		{"a.html", "/b.js", "<html>\r\n  <head>\r\n    <title></head></title>\r\n«    TAG\r\n»  </head>"},
		{"a.html", "/b.js", "\uFEFF<head><!-- </head> --><script>'</head>'</script>«TAG»</head>"},
		{"a.html", "/b.js", "<!doctype html>\n<title>{% block title %}{% endblock %}</title>\n«TAG\n»<nav>"},
		{"a.html", "/b.js", "<!doctype html>\n«TAG\n»{% block body %}\n<p>\n{% endblock %}"},
		{"a.j2", "/b.js", "{# </head> #}{% raw %}</head>{% endraw %}<head>\n  {% block head %}\n    <link>\n  {% endblock %}\n«  TAG\n»</head>"},
		{"a.html", static, "{% load i18n static %}\n<head>\n  <x-icons/>\n«  TAG\n»</head>"},
		{"a.html", static, "{% comment %}{% load static %}{% endcomment %}<head>\n  <meta>\n«  {% load static %}\n  TAG\n»</head>{% load static %}"},
		{"a.html", "/b.js", "{% extends 'theme/base.html' %}\n{% block title %}A{% endblock %}\n{% block scripts %}\n  {{ super() }}\n«  TAG\n»{% endblock %}"},
		{"a.html", "/b.js", "<head><script nonce=\"{{ nonce() }}\"></script>«<script defer src=\"/b.js\" nonce=\"{{ nonce() }}\"></script>»</head>"},
		{"a.ejs", "/b.js", "<head>\n  <% if (a > 1) { %><link><% } %>\n  <%# </head> %>\n«  TAG\n»</head>"},
		{"head.ejs", "/b.js", "<meta charset=\"utf-8\">\n«TAG\n»"},
		{"a.hbs", "/b.js", "<head>\n  {{!-- </head> --}}{{#if a}}<link>{{/if}}\n«  TAG\n»</head>{{{body}}}"},
		{"a.pug", "/b.js", "doctype html\nhtml\n  head\n    title A\n    block head\n      link(\n  rel='a'\n      )\n«    script(defer src=\"/b.js\")\n»\n  body\n"},
		{"a.jade", "/b.js", "//-\r\n\thead\r\nhtml\r\n\thead(lang=en)«\r\n\t\tscript(defer src=\"/b.js\")»"},
	} {
		before, want := testkit.BeforeAndAfter(strings.ReplaceAll(c.marked, "TAG", `<script defer src="`+c.src+`"></script>`))
		if got, err := AddScriptTag(c.file, []byte(before), c.src); string(got) != want {
			t.Errorf("%s: got %v\n%s\nwant\n%s", c.file, err, got, want)
		}
	}
}

func TestNoTagWhereItWouldNotRun(t *testing.T) {
	for _, c := range [][2]string{
		{"a.html", "{% extends 'base.html' %}<head></head>{% block body %}{% endblock %}"},
		{"a.html", "<head><title>never closed"},
		{"a.html", "<\x00h\x00"},
		{"a.pug", "extends layout\nblock content\n  p"},
		{"a.pug", "html\n  head: title A"},
	} {
		if got, err := AddScriptTag(c[0], []byte(c[1]), "/b.js"); err == nil {
			t.Errorf("%q became %q", c[1], got)
		}
	}
}
