package files

import (
	"botscent/internal/base/safefile"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Directories that hold dependencies or generated files wherever they are.
var alwaysSkipped = []string{
	".git", ".hg", ".svn", "node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store",
	".turbo", ".nx", ".cache", ".parcel-cache", ".docusaurus",
	".venv", ".tox", ".nox", ".eggs", "site-packages", "__pycache__", "__pypackages__",
}

// Directories that hold them only at the top of a package. Deeper down, as in
// app/build/page.tsx, the same names are source.
var skippedAtPackageTop = []string{
	"dist", "build", "out", "coverage", "vendor", "venv", "storybook-static", "htmlcov", "staticfiles", "_site",
}

var packageMarkers = []string{"package.json", "pyproject.toml", "requirements.txt", "manage.py"}

// Walker visits the project's own files. It follows no link: what a link reaches
// inside the project is visited under its own name.
type Walker struct {
	Outer     Outer
	Generated Generated
	// Tracks reports whether git tracks the file, or one below the directory. No rule ignores those.
	Tracks func(name string) bool
	// Wants tells the files that are worth a visit.
	Wants      func(file string) bool
	File       func(file string)
	Link       func(file string)
	Unreadable func(dir string, err error)
}

// Walk visits every file below root, in order of name, until ctx ends.
func (w Walker) Walk(ctx context.Context, root Disk) {
	rules, prefix := w.Outer.rulesFor(string(root))
	(&walk{w, string(root), prefix}).enter(ctx, "", rules, false)
}

type walk struct {
	Walker
	root   string
	prefix string // the project's path as the ignore rules see it
}

// enter takes "" or a path that ends in "/". In an ignored directory, all is ignored.
func (w *walk) enter(ctx context.Context, dir string, rules ignoreRules, inIgnored bool) {
	if ctx.Err() != nil {
		return
	}
	entries, err := os.ReadDir(filepath.Join(w.root, dir))
	if err != nil {
		w.Unreadable(path.Clean(dir), safefile.WithoutPath(err))
	}
	has := func(name string) bool { return hasFile(entries, name) }
	if dir != "" && has("pyvenv.cfg") {
		return
	}
	if has(".gitignore") {
		rules = rules.with(w.prefix+dir, textOrNothing(filepath.Join(w.root, dir, ".gitignore")))
	}
	packageTop := dir == "" || slices.ContainsFunc(packageMarkers, has)
	for _, entry := range entries {
		name := dir + entry.Name()
		if entry.IsDir() && w.Generated.Has(entry.Name(), packageTop) || !entry.IsDir() && !w.Wants(name) {
			continue
		}
		switch ignored := inIgnored || rules.ignores(w.prefix+name, entry.IsDir()); {
		case ignored && !w.Tracks(name):
		case entry.Type().IsRegular():
			w.File(name)
		case entry.Type()&fs.ModeSymlink != 0:
			w.Link(name)
		case entry.IsDir():
			w.enter(ctx, name+"/", rules, ignored)
		}
	}
}

// Generated names the directories of the frameworks' output.
type Generated []string

// Has reports whether a directory of this name is one of those, or holds dependencies or any build's output.
func (g Generated) Has(name string, atPackageTop bool) bool {
	return slices.Contains(g, name) || slices.Contains(alwaysSkipped, name) || atPackageTop && slices.Contains(skippedAtPackageTop, name)
}

func hasFile(sorted []fs.DirEntry, name string) bool {
	i, found := slices.BinarySearchFunc(sorted, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	return found && sorted[i].Type().IsRegular()
}
