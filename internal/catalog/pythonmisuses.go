package catalog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/pycode"
	"botscent/internal/base/suggest"
	pyedit "botscent/internal/fix/python"
	"botscent/projectscan"
	"botscent/projectscan/python"
	"botscent/report"
)

// pythonNames has what release 1.1.0 defines in each module, beside the adapters' classes. The
// adapters import some helpers, which can therefore be taken from them too.
func pythonNames(module string) []string {
	if module == "botscent" {
		return strings.Fields("VERSION Verdict combine inspect is_verified read_report asgi django flask")
	}
	return strings.Fields("inspect is_navigation log transport")
}

// pythonMisuses judges one import of the Python package.
func pythonMisuses(f *projectscan.Folder, use projectscan.Import) (found []projectscan.Misuse) {
	p, entry := openPython(f), EntryOf(use)
	if entry.Name == "" && p.installed(use.Entry) == nil {
		unknown := misuse(ImportUnresolved, use, "%s imports %s", use.File, use.Entry)
		unknown.Unsure, unknown.Cause = true, "The library documents no such module."
		unknown.Steps = []Step{Manual("import one of " + suggest.Join(entryNames("botscent.")))}
		return []projectscan.Misuse{unknown}
	}
	for _, name := range use.Names {
		if name == projectscan.Whole || strings.HasPrefix(name, "_") || slices.Contains(slices.Concat(entry.Exports, pythonNames(use.Entry)), name) {
			continue
		}
		if module := p.installed(use.Entry); module == nil || !module.Has(name) {
			found = append(found, p.noSuchName(use, entry, name))
		}
	}
	if entry.TurnOn != "" {
		found = append(found, p.transportArguments(use)...)
	}
	return found
}

// installed returns a module of the copy in the package's environment, which may be later than the one that we know; or nil.
func (p pythonPackage) installed(module string) *python.Scope {
	folders := []string{p.Path(".venv/Lib/site-packages")}
	versions, _ := p.List(p.Path(".venv/lib"))
	for _, version := range versions {
		folders = append(folders, p.Path(".venv/lib", version.Name, "site-packages"))
	}
	for _, folder := range folders {
		stem := path.Join(folder, strings.ReplaceAll(module, ".", "/"))
		if file := p.First(stem+".py", stem+"/__init__.py"); file != "" {
			return p.program.Run(file)
		}
	}
	return nil
}

func (p pythonPackage) noSuchName(use projectscan.Import, entry Entry, name string) projectscan.Misuse {
	found := misuse(ExportMissing, use, "%s takes %s from %s, which has no such name", use.File, name, use.Entry)
	if entry.TurnOn == "" { // the adapter of the package's own framework is most likely meant
		entry = append(first(p.Frameworks, func(own Framework) bool { return own.Python != nil }).Entries, Entry{Name: "botscent", Exports: []string{"inspect"}})[0]
	}
	right := entry.Name + "." + entry.Exports[0]
	found.Cause = fmt.Sprintf("Python cannot import it, so the application does not start. The library has %s.", right)
	place, dotted := p.statementAt(use), use.Entry+"."+name
	if place.Statement != nil && place.Statement.Imports() == nil && strings.Contains(place.Statement.Code(), dotted) {
		found.Steps, found.Destructive = []Step{replaceInPython(place, dotted, right)}, true
	} else {
		found.Steps = []Step{Manual(fmt.Sprintf("in %s, write `from %s import %s` in place of the import of %s, and %s", use.File, entry.Name, entry.Exports[0], name, cmp.Or(entry.Use, "call that")))}
	}
	return found
}

// statementAt returns the statement that holds a use. Its Statement is nil if the file has changed.
func (p pythonPackage) statementAt(use projectscan.Import) python.Place {
	place := python.Place{Module: p.program.Read(use.File)}
	for statement := range pycode.Walk(place.Statements()) {
		if statement.Line() <= use.Line && strings.Contains(statement.Code(), "botscent") {
			place.Statement = statement
		}
	}
	return place
}

func replaceInPython(place python.Place, old, replacement string) Step {
	return editPython(place, pyedit.Replace(old, replacement), "in %s, write %s in place of %s", place.File, replacement, old)
}

// transportArguments judges what the file passes to the adapter that it imports.
func (p pythonPackage) transportArguments(use projectscan.Import) (found []projectscan.Misuse) {
	place := p.statementAt(use)
	if place.Statement == nil {
		return nil
	}
	var locals []string
	for _, taken := range place.Statement.Imports() {
		locals = append(locals, taken.Local())
	}
	for statement := range pycode.Walk(place.Statements()) {
		if written := statement.ArgumentFor("transport", locals); written != nil && p.program.Run(use.File) != nil {
			at := python.Place{Module: place.Module, Statement: statement}
			found = append(found, transportInPython(at, written, p.program.Run(use.File).Value(written))...)
		}
	}
	return found
}

// transportInPython finds a string in the place of a truth value. The library asks only whether it is empty.
func transportInPython(at python.Place, written *pycode.Expr, value python.Value) []projectscan.Misuse {
	text, isText := value.(python.Text)
	if read, isCall := value.(*python.Object); isCall && (read.Class == "os.getenv" || read.Class == "os.environ.get") {
		fallback, _ := read.Get(1, "default")
		text, _ = fallback.(python.Text)
	}
	if text == "" || text == "always" {
		return nil
	}
	found := projectscan.Misuse{
		Code: TransportValue, Location: report.Location{File: at.File, Line: at.Statement.Line()},
		Observed: fmt.Sprintf("%s sets the transport to the string %q, which turns it on", at.File, text),
		Cause:    "Python's adapters take any string that is not empty for True. Where a shared cache stores the HTML, people can get an agent's entry.",
		Steps:    []Step{Manual(fmt.Sprintf("in %s, write False in place of the string or, only if no shared cache stores the HTML, True", at.File))},
	}
	switch saysOff := slices.Contains([]string{"never", "false", "off", "no", "0", "none", "disabled"}, strings.ToLower(string(text))); {
	case !isText:
		found.Observed += " unless its variable is set and empty"
		found.Steps = []Step{Manual(fmt.Sprintf("in %s, make it True or False by comparing the variable, as in `os.environ.get(…) == \"True\"`", at.File))}
	case saysOff && written.Kind == pycode.String && strings.Count(at.Statement.Code(), written.Tokens[0].Text) == 1:
		found.Steps, found.Destructive = []Step{replaceInPython(at, written.Tokens[0].Text, "False")}, true
	}
	return []projectscan.Misuse{found}
}
