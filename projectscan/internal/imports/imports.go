// Package imports finds where one file uses an entry of Botscent.
//
// imports.go picks the reader for a file's name: javascript.go, markup.go, python.go or settings.go.
// configured.go knows which parts of a configuration load what they name, and wiring.go tells how a server uses an adapter.
package imports

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/script"
)

// Library is the name of the npm and Python packages. A file without it imports nothing.
const Library = "botscent"

// Use is one import of an entry.
type Use struct {
	Entry string // such as "botscent/next", "botscent.django" or "botscent.js"
	File  string
	Line  int
	// Live is false in a test or a sample, whose faults never reach the site. The scan sets it.
	Live bool
	// Specifier is set when the package's own table of exports has to resolve it.
	Specifier string
	// Names are the exports that are taken, with Whole for all of them.
	Names []string
	// Bare is an import for its effect alone. Unused is one whose names nothing mentions.
	Bare, Unused bool
	// Client says that the file has 'use client', and FrontMatter that the import is in a component's code for the server.
	Client, FrontMatter bool
	Transport           Transport
	// Uncalled says that an adapter's maker is itself given to use().
	Uncalled bool
	// After are the routes that are registered before the adapter.
	After []Route
}

// IsPython reports whether the use is of the Python package.
func (u Use) IsPython() bool { return path.Ext(u.File) == ".py" && !strings.HasSuffix(u.Entry, ".js") }

// Whole stands for the names of a namespace, or of a file that was not parsed.
const Whole = script.Whole

// Transport is the option of that name, as the file writes it; "" if it does not.
type Transport string

// The values that matter.
const (
	TransportAlways Transport = "always"
	TransportNever  Transport = "never"
	// TransportTrue is JavaScript's true, which the library takes for off.
	TransportTrue Transport = "true"
	// TransportMeantOff is false, or a word such as 'off', which an adapter that is on by default does not know.
	TransportMeantOff Transport = "meant off"
	// TransportComputed is only known when the file runs.
	TransportComputed Transport = "computed"
)

// Finder knows the kinds of file that frameworks add.
type Finder struct {
	// Components has the extensions of their markup, and whether that may start with front matter.
	Components map[string]bool
	// KeyValueFiles are settings with lines of the form key=value.
	KeyValueFiles []string
}

// readerOf returns nil for a file that can hold no import.
func (k Finder) readerOf(file string) func(f *finder, text string) {
	name := path.Base(file)
	extension := strings.ToLower(path.Ext(name))
	if _, is := k.Components[extension]; is {
		return (*finder).component
	}
	switch extension {
	case ".html", ".htm", ".xhtml", ".ejs", ".eta", ".hbs", ".handlebars", ".mustache", ".njk", ".nunjucks",
		".liquid", ".twig", ".jinja", ".jinja2", ".j2", ".djhtml", ".mako", ".erb", ".php", ".tmpl", ".tpl",
		".gohtml", ".templ", ".cshtml", ".razor", ".heex", ".eex", ".jsp", ".webc", ".edge", ".vto":
		return (*finder).page
	case ".pug", ".jade", ".haml", ".slim":
		return (*finder).indentedMarkup
	case ".mdx":
		return (*finder).mdx
	case ".py":
		return (*finder).python
	case ".json", ".jsonc", ".yaml", ".yml", ".toml", name:
		if isConfiguration(file) {
			return (*finder).settings
		}
	}
	isDeclaration := strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), ".d")
	isResolver := strings.HasPrefix(name, ".pnp.") // Yarn's table of the dependencies
	if script.IsSource(name) && !isDeclaration && !isResolver {
		return (*finder).module
	}
	return nil
}

// isConfiguration reports whether a string in the file that names an entry makes a tool load it.
func isConfiguration(file string) bool {
	name := strings.ToLower(path.Base(file))
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	if len(words) == 0 {
		return false
	}
	isRC := name[0] == '.' && strings.HasSuffix(words[0], "rc") && !slices.Contains([]string{"eslintrc", "npmrc", "yarnrc", "envrc"}, words[0])
	dir := path.Base(path.Dir(file))
	return isRC || slices.Contains([]string{"angular.json", "project.json", "mkdocs.yml"}, name) ||
		slices.Contains([]string{"config", ".config", "settings"}, dir) ||
		slices.Contains([]string{"webpack", "rspack"}, words[0]) || // as in webpack.common.js
		words[0] != "eslint" && slices.ContainsFunc(words, func(word string) bool {
			return word == "config" || word == "conf" || word == "settings"
		})
}

// Reads reports whether a file of this name can hold an import.
func (k Finder) Reads(file string) bool { return k.readerOf(file) != nil }

// Find returns the file's uses in order of line. An error says that some of the file could not be parsed.
func (k Finder) Find(ctx context.Context, file, text string) ([]Use, error) {
	f := &finder{Finder: k, ctx: ctx, file: file}
	if read := k.readerOf(file); read != nil {
		read(f, text)
	}
	slices.SortStableFunc(f.uses, func(a, b Use) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Entry, b.Entry)) })
	return slices.CompactFunc(f.uses, func(a, b Use) bool { return a.Entry == b.Entry && a.Line == b.Line }), f.err
}

type finder struct {
	Finder
	ctx  context.Context
	file string
	// isPage marks plain markup, which resolves its imports through an import map.
	isPage bool
	uses   []Use
	err    error
}

// add ignores the entry "".
func (f *finder) add(entry string, line int) {
	if entry != "" {
		f.uses = append(f.uses, Use{Entry: entry, File: f.file, Line: line})
	}
}

// moduleEntry returns the entry that a specifier names, or "". Deno and browsers
// reach the package through a prefix or a CDN, with a version.
func moduleEntry(specifier string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(specifier, "npm:"), "?")
	if address, ok := strings.CutPrefix(name, "https://"); ok {
		_, name, _ = strings.Cut(address, "/")
		name = strings.TrimSuffix(strings.TrimPrefix(name, "npm/"), "/+esm")
	}
	head, subpath, _ := strings.Cut(name, "/")
	if head, _, _ = strings.Cut(head, "@"); head != Library || subpath == "package.json" || strings.ContainsAny(name, " \t\n") {
		return ""
	}
	return cmp.Or(scriptEntry(subpath), path.Join(Library, subpath))
}

// scriptEntry returns the script build that text names, be it a URL or a template's call for one.
func scriptEntry(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("/\\\"'`=?#$(){}<>%, \t\n", r) }) {
		if word == Library+".js" || word == Library+".min.js" {
			return word
		}
	}
	return ""
}

// configuredEntry leaves out the package's bare name, which settings such as
// transpilePackages hold without loading it.
func configuredEntry(value string) string {
	if strings.ContainsAny(value, " \n*") {
		return ""
	}
	if entry := moduleEntry(value); entry != Library && strings.HasPrefix(value, Library+"/") {
		return entry
	}
	return cmp.Or(scriptEntry(value), dottedEntry(value))
}
