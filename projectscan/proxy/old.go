package proxy

import (
	"path"
	"path/filepath"
	"strings"
)

// Old is the proxy at the base.
type Old struct {
	File string
	// Object is the file as `git show` takes it, and Repository where to run that: "" or a submodule.
	Object, Repository string
	// Handler is the handler's name in that file, "" if it had none.
	Handler string
	// Declared says that the export statement was the handler's declaration too.
	Declared bool
	// ImportedAs and From are set when the file only passed on another module's export.
	// From is as the present proxy would write it.
	ImportedAs, From string
	// Wrapped says that withBotscent was already around the handler.
	Wrapped bool
	// LostFile is another file that held the handler, and has since gone or taken Botscent's
	// proxy in its place. LostObject is that file as `git show` takes it.
	LostFile, LostObject string
}

func describe(was *handler) Old {
	old := Old{File: was.module.Path, Handler: was.ownName, Wrapped: was.wrappedBy != ""}
	if was.export != nil && !old.Wrapped {
		old.From, old.ImportedAs = was.module.Reexported(was.name)
		old.Declared = was.module.ExportsDeclaration(was.ownName)
	}
	return old
}

// describeFor adds what it takes to bring was back in the place of h.
func (j *judge) describeFor(h, was *handler) Old {
	old := describe(was)
	if strings.HasPrefix(old.From, ".") {
		// Both paths are taken from the package's root, which may have moved too.
		target := path.Join(relative(j.BaseDir, path.Dir(old.File)), old.From)
		if old.From = relative(relative(j.Dir, path.Dir(h.module.Path)), target); !strings.HasPrefix(old.From, "../") {
			old.From = "./" + old.From
		}
	}
	if was.own == nil || was.own.Module == nil || was.own.Module == was.module {
		return old
	}
	file := was.own.Module.Path
	text, err := j.Now.Read(path.Join(j.Dir, relative(j.BaseDir, file)))
	if before, _ := j.Base.Read(file); err != nil || text != before && namesEntry(text) {
		old.LostFile = file
	}
	return old
}

func relative(dir, name string) string {
	inside, err := filepath.Rel(dir, name)
	if err != nil {
		return name
	}
	return filepath.ToSlash(inside)
}
