// Package htmltemplate reads a page, or a template of one, far enough to say where a script tag belongs.
//
// template.go has what all syntaxes share. tags.go reads those that are HTML with tags of their own
// in it (Django, Jinja and their relatives, EJS and Handlebars), and pug.go reads Pug.
package htmltemplate

import (
	"path"
	"strings"
)

// Template is what one file shows of the page that it makes.
type Template struct {
	// Extends names the template whose blocks this one fills; "" if there is none, and "?" if only rendering tells.
	Extends string
	// IsDocument says that the file opens the page's head. One that extends another does not.
	IsDocument bool
	// HeadIncludes name the templates that its head always includes.
	HeadIncludes []string
	// Place is where a tag loads on every page that the file makes. It is nil if there is none.
	Place *Place
	// Scripts are its script tags, as written.
	Scripts []string

	syntax syntax
	// nonce is the attribute, after a space, with which its own scripts pass a Content Security Policy; or "".
	nonce string
	// loadsStatic says that a Django template can use the static tag at Place.
	loadsStatic bool
}

// Place is where a tag goes.
type Place struct {
	Offset int
	// Indent is that of the tag's neighbours.
	Indent string
}

type syntax int

const (
	none syntax = iota
	braces
	ejs
	handlebars
	pug
)

func syntaxOf(file string) syntax {
	switch strings.ToLower(path.Ext(file)) {
	case ".html", ".htm", ".djhtml", ".jinja", ".jinja2", ".j2", ".njk", ".nunjucks", ".twig", ".liquid":
		return braces
	case ".ejs":
		return ejs
	case ".hbs", ".handlebars", ".mustache":
		return handlebars
	case ".pug", ".jade":
		return pug
	}
	return none
}

// Is reports whether a file of this name is a page or a template that Read understands.
func Is(file string) bool { return syntaxOf(file) != none }

// Read takes the syntax from the file's name. A .html file may be in any of those that extend HTML.
func Read(file, text string) Template {
	if syntaxOf(file) == pug {
		return readPug(text)
	}
	return readTagged(text, syntaxOf(file))
}

// Tag returns the lines with which this file loads a deferred script. src is a URL, or the template's own code for one.
func (t Template) Tag(src string) (lines []string) {
	attributes := `defer src="` + src + `"` + t.nonce
	if t.syntax == pug {
		return []string{"script(" + attributes + ")"}
	}
	if strings.HasPrefix(src, "{% static ") && !t.loadsStatic {
		lines = append(lines, "{% load static %}")
	}
	return append(lines, "<script "+attributes+"></script>")
}
