package htmltemplate

import (
	"fmt"
	"testing"
)

var samples = []struct{ file, text, want string }{
	{"a.html", `<head>{% include "meta.html" %}{% if a %}{% include "ad.html" %}{% endif %}</head>{% include "nav.html" %}`, `document true, extends "", includes [meta.html], place true`},
	{"a.html", `{% include 'top.html' %}<main>`, `document false, extends "", includes [top.html], place true`},
	{"a.html", `{# <html> #}<!-- <head> --><tr>`, `document false, extends "", includes [], place true`},
	{"a.jinja", `{%- extends 'base.html' %}{% block head %}{% endblock %}`, `document false, extends "base.html", includes [], place false`},
	{"a.html", `{% extends layout %}{% block extra_js %}{{ block.super }}{% endblock %}`, `document false, extends "?", includes [], place true`},
	{"a.ejs", `<head><%- include('a', {b: 1}) %><% items.forEach(() => { %><%- include('c') %><% }) %></head>`, `document true, extends "", includes [a], place true`},
	{"a.hbs", `<html>{{> head title="a"}}{{#each b}}{{> c}}{{/each}}<body>`, `document true, extends "", includes [head], place true`},
	{"a.hbs", "{{!< default}}\n<h1>", `document false, extends "default", includes [], place false`},
	{"a.pug", "html\n  head\n    include meta\n    if a\n      include ad\n  body", `document true, extends "", includes [meta], place true`},
	{"a.pug", "extends ../layout\nblock a", `document false, extends "../layout", includes [], place false`},
}

func TestRead(t *testing.T) {
	for _, c := range samples {
		read := Read(c.file, c.text)
		if got := fmt.Sprintf("document %t, extends %q, includes %v, place %t", read.IsDocument, read.Extends, read.HeadIncludes, read.Place != nil); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range samples {
		f.Add(c.file, c.text)
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		if place := Read(file, text).Place; place != nil && (place.Offset < 0 || place.Offset > len(text)) {
			t.Errorf("the place is at %d of %d", place.Offset, len(text))
		}
	})
}
