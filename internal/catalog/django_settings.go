package catalog

import (
	"path"
	"slices"
	"strings"

	"botscent/internal/base/lazy"
	"botscent/internal/base/pycode"
	"botscent/projectscan"
	"botscent/projectscan/python"
)

const settingsVariable = "DJANGO_SETTINGS_MODULE"

var (
	quotedModule  = lazy.Regexp(`["']([A-Za-z_][\w.]*)["']`)
	givenSettings = lazy.Regexp(`(?:` + settingsVariable + `|--settings)["']?[ =:]+["']?([A-Za-z_][\w.]*)`)
)

// djangoSite is a package's Django project.
type djangoSite struct {
	pythonPackage
	// manage is manage.py, or "".
	manage string
	// settings are those that the project names: first for development, then for its servers.
	settings []*python.Scope
	// possible has those, and the others beside them. A deployment may choose one by its environment.
	possible []*python.Scope
	// unknownIn is a file that chooses the settings in a way that cannot be read, or "".
	unknownIn string
}

func findDjangoSite(f *projectscan.Folder) djangoSite {
	site := djangoSite{pythonPackage: openPython(f)}
	sources := site.program.Sources()
	if at := slices.IndexFunc(sources, func(file string) bool { return path.Base(file) == "manage.py" }); at >= 0 {
		site.manage = sources[at]
		site.program.AddRoot(path.Dir(site.manage))
		site.readEntry(site.manage)
	}
	for _, file := range sources {
		if name := path.Base(file); (name == "wsgi.py" || name == "asgi.py") && site.isBesideSettings(file) {
			site.readEntry(file)
		}
	}
	for _, text := range site.program.Launchers() {
		for _, given := range givenSettings().FindAllStringSubmatch(text, -1) {
			site.add(site.program.Locate(given[1], f.Path("-")), text)
		}
	}
	if site.settings == nil {
		site.addOnlySettings(sources)
	}
	site.possible = slices.Clone(site.settings)
	for _, file := range sources {
		isBeside := func(settings *python.Scope) bool { return path.Dir(settings.File) == path.Dir(file) }
		isNamedSo := strings.Contains(file, "settings") || strings.Contains(path.Base(file), "prod")
		if slices.ContainsFunc(site.settings, isBeside) && (isNamedSo || strings.Contains(site.program.Read(file).Text, middlewareList)) {
			site.possible = append(site.possible, site.settingsIn(file, "")...)
		}
	}
	return site
}

// isBesideSettings tells this project's server entry from that of an old one elsewhere in the package.
func (site *djangoSite) isBesideSettings(file string) bool {
	dir := path.Dir(file)
	return site.settings == nil || dir == path.Dir(site.manage) || strings.HasPrefix(site.settings[0].File, dir+"/")
}

// readEntry takes every string of the file that names a settings module, whichever condition chooses among them.
func (site *djangoSite) readEntry(file string) {
	module := site.program.Read(file)
	if !strings.Contains(module.Text, settingsVariable) {
		return
	}
	site.unknownIn = file
	site.program.Run(file) // which may add to the module path
	for statement := range pycode.Walk(module.Statements()) {
		for _, name := range quotedModule().FindAllStringSubmatch(statement.Code(), -1) {
			if name[1] != "__main__" {
				site.add(site.program.Locate(name[1], file), module.Text)
			}
		}
	}
}

// add takes a module if it has settings. Where they are classes, it takes those that namedIn mentions.
func (site *djangoSite) add(file, namedIn string) {
	for _, settings := range site.settingsIn(file, namedIn) {
		if !slices.Contains(site.settings, settings) {
			site.settings = append(site.settings, settings)
		}
	}
}

func (site *djangoSite) settingsIn(file, namedIn string) []*python.Scope {
	module := site.program.Run(file)
	if module == nil || strings.HasPrefix(path.Base(file), "test") {
		return nil
	}
	hasNone := func(scope *python.Scope) bool {
		return !slices.ContainsFunc([]string{middlewareList, "INSTALLED_APPS", "ROOT_URLCONF"}, scope.Has)
	}
	if hasNone(module) {
		return slices.DeleteFunc(module.Classes(func(name string) bool { return strings.Contains(namedIn, name) }), hasNone)
	}
	return []*python.Scope{module}
}

// addOnlySettings serves when nothing names the settings, and all that there are start from one list of middleware.
func (site *djangoSite) addOnlySettings(sources []string) {
	var definitions []*python.Change
	for _, file := range sources {
		if !strings.Contains(file, "settings") {
			continue
		}
		for _, settings := range site.settingsIn(file, "") {
			if changes := settings.Changes(middlewareList); len(changes) > 0 && !slices.Contains(definitions, changes[0]) {
				definitions = append(definitions, changes[0])
			}
		}
	}
	if len(definitions) == 1 {
		site.add(definitions[0].File, "")
	} else if len(definitions) > 1 && site.unknownIn == "" {
		site.unknownIn = definitions[0].File
	}
}
