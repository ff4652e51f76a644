package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/pycode"
	pyedit "botscent/internal/fix/python"
	"botscent/projectscan"
	"botscent/projectscan/python"
	"botscent/projectscan/templates"
)

// What the Python frameworks share: finding the application, the steps of each half, and a served folder.

// packedScript is how a project without node_modules gets the script.
const packedScript = "run `npm pack botscent` and take package/dist/botscent.js from the archive, since the Python package has no script"

// pythonPackage is a package with its Python.
type pythonPackage struct {
	*projectscan.Folder
	program *python.Program
}

func openPython(f *projectscan.Folder) pythonPackage { return pythonPackage{f, python.Open(f, f.Dir)} }

// pythonApp is the application that a package serves, with the code around it.
type pythonApp struct {
	pythonPackage
	python.App
	// classes are those of its framework.
	classes []string
}

// surveyPythonApp leaves the package to another framework if the served application is not of these classes.
func surveyPythonApp(f *projectscan.Folder, classes []string, instead Manual, survey func(pythonApp) projectscan.Layout) projectscan.Layout {
	p := openPython(f)
	p.program.Watched = []string{"middleware(", ".mount("}
	app, err := p.program.Served(slices.Concat(flaskClasses, fastAPIClasses, starletteClasses)...)
	switch {
	case app.Object == nil || !slices.Contains(classes, app.Class):
		return projectscan.Layout{}
	case err != nil:
		return projectscan.Layout{Server: []Step{Refusal{File(app.Made().File), err.Error(), instead}}}
	}
	return survey(pythonApp{p, app, classes})
}

// addAdapter puts a line about the application, and about each that an except handler serves in its place,
// after its last call of these methods. In code, %s is its name.
func (a pythonApp) addAdapter(adapter pycode.Import, code string, instead Manual, methods ...string) (steps []Step) {
	placed := map[python.Place]python.Place{} // by where the application is made
	for _, app := range append([]python.App{a.App}, a.Fallbacks(methods...)...) {
		refuse := func(reason string) []Step { return []Step{Refusal{File(app.Made().File), reason, instead}} }
		place, name, found := app.After(methods...)
		switch earlier, isShared := placed[app.Made()]; {
		case !found:
			return refuse("the application has no name at the point where the adapter has to be added")
		case !slices.Contains(a.classes, app.Class):
			return refuse("an except handler serves an application of another framework, which takes another adapter")
		case isShared && earlier != place:
			return refuse("an except handler makes the application again with other middleware, so no one line comes after all of it")
		case !isShared:
			line := fmt.Sprintf(code, name)
			placed[app.Made()] = place
			steps = append(steps, editPython(place, pyedit.AddStatement(line, adapter),
				"in %s, add `%s` after the statement that starts on line %d, and `from %s import %s` to the imports",
				place.File, line, place.Statement.Line(), adapter.Module, adapter.Name))
		}
	}
	return steps
}

func editPython(at python.Place, edit pyedit.Edit, clause string, args ...any) Step {
	change := func(content []byte) ([]byte, error) { return edit.Apply(content, at.Anchor()) }
	return Edit{File: File(at.File), Clause: fmt.Sprintf(clause, args...), Change: change}
}

// inPackage returns a path as a command in the package's folder names it.
func (p pythonPackage) inPackage(file string) string {
	if file == p.Dir {
		return "."
	}
	return strings.TrimPrefix(file, p.Dir+"/")
}

// isBuildOutput reports whether a folder is one that a bundler fills, and would empty of the script.
func (p pythonPackage) isBuildOutput(dir string) bool {
	return slices.ContainsFunc(strings.Split(p.inPackage(dir), "/"), func(name string) bool {
		return slices.Contains([]string{"dist", "build", "out", "bundles", "webpack_bundles", "node_modules", "site-packages"}, name)
	})
}

// HasPageHalf reports whether one of these imports can start that half. The templates then need not be read.
func HasPageHalf(imports []projectscan.Import) bool {
	return slices.ContainsFunc(imports, func(use projectscan.Import) bool { return !use.IsPython() && EntryOf(use).Starts != Never })
}

// pageTemplates returns the base templates under these folders, without those that the code renders only for mail.
func (p pythonPackage) pageTemplates(dirs ...string) []string {
	if HasPageHalf(p.Imports) {
		return nil
	}
	return slices.DeleteFunc(templates.Bases(p.Folder, dirs...), func(file string) bool {
		return !strings.Contains(p.program.Read(file).Text, "endblock") && p.isOnlyMailed(file)
	})
}

// isOnlyMailed matters because a template that is rendered outside a request fails on a call for a static file's URL.
func (p pythonPackage) isOnlyMailed(template string) (mailed bool) {
	for module := range p.program.Search(path.Base(template)) {
		for statement := range pycode.Walk(module.Statements()) {
			if !slices.ContainsFunc(statement.Tokens, func(token pycode.Token) bool {
				name, _ := token.Content()
				return name != "" && strings.HasSuffix("/"+template, "/"+name)
			}) {
				continue
			}
			code := strings.ToLower(path.Base(module.File) + " " + statement.Code())
			isMail := slices.ContainsFunc([]string{"mail.py", "mails.py", "mail (", "_to_string", "html_body", "html_message", ". html =", "message (", "pdf"},
				func(sign string) bool { return strings.Contains(code, sign) })
			if !isMail {
				return false
			}
			mailed = true
		}
	}
	return mailed
}

// tagTemplates makes each template load the script from src, and copies it into the served folder.
func (p pythonPackage) tagTemplates(bases []string, static string, src func(template string) string) (steps []Step) {
	if len(bases) == 0 {
		return nil
	}
	for _, base := range bases {
		steps = append(steps, addScriptTag(p.Folder, base, src(base)))
	}
	return append(steps, CopyScript{File(path.Join(static, scriptName))})
}
