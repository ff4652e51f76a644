package files

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/textfile"
)

// Overlay is a tree with some files changed in memory.
type Overlay struct {
	Under Tree
	// Changed has each file's new content, which is nil for a file that is gone.
	Changed map[string][]byte
}

// Read implements Tree.
func (o Overlay) Read(file string) (string, error) {
	content, changed := o.Changed[path.Clean(file)]
	switch {
	case !changed:
		return o.Under.Read(file)
	case content == nil:
		return "", fs.ErrNotExist
	default:
		return textfile.Decode(content), nil
	}
}

// List implements Tree.
func (o Overlay) List(dir string) ([]Entry, error) {
	entries, err := o.Under.List(dir)
	for file, content := range o.Changed {
		rest, inside := strings.CutPrefix(file, strings.TrimPrefix(path.Clean(dir)+"/", "./"))
		name, _, isDir := strings.Cut(rest, "/")
		switch entry := (Entry{name, isDir}); {
		case !inside:
		case content == nil && !isDir:
			entries = slices.DeleteFunc(entries, func(other Entry) bool { return other == entry })
		case content != nil && !slices.Contains(entries, entry):
			entries = append(entries, entry)
			slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
		}
	}
	return entries, err
}
