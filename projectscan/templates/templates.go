// Package templates chooses, among a site's templates, those that must load a script for every page to have it once.
package templates

import (
	"path"
	"slices"
	"strings"

	"botscent/internal/base/htmltemplate"
	"botscent/projectscan/internal/files"
)

const (
	// maxFiles bounds what is read. The walk goes level by level, and base templates lie near the top.
	maxFiles = 2000
	maxDepth = 6
	// maxLoners is how many pages that share nothing are worth an edit each, beside a base that others extend.
	maxLoners = 20
)

type template struct {
	htmltemplate.Template
	// file is its path in the project, and name the one inside its folder of templates.
	file, name string
	// parent and partials are those of the project that it extends, and that its head includes.
	parent   *template
	partials []*template
	// users counts the templates that extend or include it so, and heads the documents that include it.
	users, heads int
}

// Bases returns the files under these folders that make a page's head: the documents that other
// templates extend, pages that stand alone, or the partial that several heads include. It leaves
// out e-mails and printed documents, and a template that an earlier folder hides.
func Bases(tree files.Tree, dirs ...string) (bases []string) {
	all := read(tree, dirs)
	link(all)
	documents := slices.DeleteFunc(slices.Clone(all), func(t *template) bool { return !t.IsDocument || t.Place == nil || isServerError(t.name) })
	isLoner := func(t *template) bool { return t.users == 0 && t.head() == t }
	if shared := slices.DeleteFunc(slices.Clone(documents), isLoner); len(shared) > 0 && len(documents)-len(shared) > maxLoners {
		documents = shared
	}
	for _, t := range all { // a base of the project's own over one that a package brings
		if t.Extends != "" && t.parent == nil && t.Place != nil && t.users > 0 && (t.Extends != "?" || len(documents) == 0) {
			bases = append(bases, t.file)
		}
	}
	for _, t := range documents {
		bases = append(bases, t.head().file)
	}
	slices.Sort(bases)
	return slices.Compact(bases)
}

func link(all []*template) {
	for _, t := range all {
		if t.parent = resolve(all, t, t.Extends); t.parent != nil {
			t.parent.users++
		}
		for _, name := range t.HeadIncludes {
			partial := resolve(all, t, name)
			if partial == nil || partial.Place == nil {
				continue
			}
			t.partials = append(t.partials, partial)
			if partial.users++; t.IsDocument {
				partial.heads++
			}
		}
	}
}

// head returns the partial that makes or shares a document's head, or the document itself.
func (t *template) head() *template {
	best, most := t, 1
	for _, partial := range t.partials {
		if partial.IsDocument {
			return partial
		}
		if partial.heads > most {
			best, most = partial, partial.heads
		}
	}
	return best
}

// resolve finds a template by the name that another gives it: from a folder of templates, from
// that template, or among the partials, and with or without its extension.
func resolve(all []*template, from *template, name string) *template {
	if name == "" || name == "?" {
		return nil
	}
	for _, wanted := range []string{path.Clean(strings.TrimPrefix(name, "/")), path.Join(path.Dir(from.name), name), path.Join("partials", name)} {
		for _, t := range all {
			if t != from && strings.HasPrefix(t.name, wanted) && (t.name == wanted || t.name[len(wanted):] == path.Ext(t.name)) {
				return t
			}
		}
	}
	return nil
}

func read(tree files.Tree, dirs []string) (all []*template) {
	type folder struct{ root, inside string }
	var queue []folder
	for _, dir := range dirs {
		queue = append(queue, folder{root: dir})
	}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		entries, _ := tree.List(path.Join(queue[0].root, queue[0].inside))
		for _, entry := range entries {
			name := path.Join(queue[0].inside, entry.Name)
			switch file := path.Join(queue[0].root, name); {
			case len(seen) >= maxFiles:
				return all
			case entry.Name[0] == '.' || entry.Name == "node_modules" || isForNoBrowser(entry):
			case entry.Dir && strings.Count(name, "/") < maxDepth:
				queue = append(queue, folder{queue[0].root, name})
			case !entry.Dir && htmltemplate.Is(name) && !seen[name]:
				seen[name] = true
				if text, err := tree.Read(file); err == nil && !isLetter(text) {
					all = append(all, &template{Template: htmltemplate.Read(file, text), file: file, name: name})
				}
			}
		}
	}
	return all
}

// isForNoBrowser goes by the words in a name. A page about e-mail, such as change_email.html, is
// lost this way only if it extends no base.
func isForNoBrowser(entry files.Entry) bool {
	words := strings.FieldsFunc(strings.ToLower(entry.Name), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		word = strings.TrimSuffix(word, "s")
		return strings.HasSuffix(word, "mail") || slices.Contains([]string{"mailer", "mailing", "newsletter", "mjml", "pdf", "amp", "txt", "xml", "test"}, word)
	})
}

// isLetter knows an e-mail by the markup that only mail programs need, and a printed document by its page rule.
func isLetter(text string) bool {
	return slices.ContainsFunc([]string{"[if mso", "[if gte mso", "mso-table-", "urn:schemas-microsoft-com:office", "x-apple-disable-message-reformatting", "<mjml", "<pdf:", "<html amp", "<html ⚡"},
		func(sign string) bool { return strings.Contains(text, sign) }) || strings.Contains(text, "@page") && !strings.Contains(text, "@media print")
}

// isServerError is a page that must render when all else fails, and so gets nothing new to depend on.
func isServerError(name string) bool { return strings.HasPrefix(path.Base(name), "50") }
