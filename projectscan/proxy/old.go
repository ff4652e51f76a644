package proxy

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/modules"
)

// Shape is how a file exports its handler, which decides how a wrap is written.
type Shape struct {
	// Export is the one that the framework runs: "proxy", "middleware" or "default"; "" if there is none.
	Export string
	// Handler is the handler's name in the file, "" if it has none. Spare is a name for it that is free there.
	Handler, Spare string
	// Declared says that the export statement is the handler's declaration too.
	Declared bool
	// Clashes says that the file declares Export as a name for something else.
	Clashes bool
	// Misnamed marks an export that only a file of the other name would run.
	Misnamed bool
	// ImportedAs and From are set when the file only passes on another module's export.
	ImportedAs, From string
	// Wrapped says that withBotscent is around the handler.
	Wrapped  bool
	CommonJS bool
}

func shapeOf(h *handler) Shape {
	names := h.module.Names()
	shape := Shape{Export: h.name, Handler: h.ownName, Misnamed: h.misnamed, Wrapped: h.wrappedBy != "", CommonJS: h.module.CommonJS}
	shape.Spare = script.FreeName(names, script.HandlerNames(script.Stem(h.module.Path))...)
	if h.export != nil && !shape.Wrapped {
		shape.From, shape.ImportedAs = h.module.Reexported(h.name)
		shape.Declared = h.module.ExportsDeclaration(h.ownName)
		shape.Clashes = slices.Contains(names, h.name) && !h.module.ExportsDeclaration(h.name) && h.ownName != h.name
	}
	return shape
}

// DefaultShape returns the shape of a middleware's default export, which is the one that Vercel runs.
func DefaultShape(graph *modules.Graph, file string) (Shape, bool) {
	h, err := readHandler(graph, file, true)
	if err != nil || h.name != defaultExport {
		return Shape{}, false
	}
	return shapeOf(h), true
}

// Old is a file at the base.
type Old struct {
	File string
	// Object is the file as `git show` takes it, and Repository where to run that: "" or a submodule.
	Object, Repository string
	// Commit has the file. Here is its path in the package's present folder.
	Commit, Here string
	Shape
	// Lost is another file that held the handler, and has since gone or taken Botscent's proxy in its place.
	Lost *Old
	// Gone says that the project no longer has such a file.
	Gone bool
}

func (j *judge) describe(was *handler) Old {
	return Old{File: was.module.Path, Here: j.here(was.module.Path), Shape: shapeOf(was)}
}

func (j *judge) here(file string) string {
	inside, _ := filepath.Rel(j.BaseDir, file) // "" for a file in the project, seen from a folder outside it
	return path.Join(j.Dir, cmp.Or(filepath.ToSlash(inside), file))
}

// describeFor adds what it takes to bring was back.
func (j *judge) describeFor(was *handler) Old {
	old := j.describe(was)
	if j.Next && j.now.Routes != "" { // the routes may have moved into src/ since
		old.Here = path.Join(j.now.Home, path.Base(old.File))
	}
	if was.own == nil || was.own.Module == nil || was.own.Module == was.module {
		return old
	}
	file := was.own.Module.Path
	text, err := j.Now.Read(j.here(file))
	if before, _ := j.Base.Read(file); err != nil || text != before && namesEntry(text) {
		old.Lost = &Old{File: file, Here: j.here(file), Gone: err != nil}
	}
	return old
}
