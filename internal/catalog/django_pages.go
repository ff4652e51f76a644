package catalog

import (
	"path"
	"slices"
	"strings"

	"botscent/projectscan"
	"botscent/projectscan/python"
)

const (
	djangoSource = "{% static '" + scriptName + "' %}"

	djangoPage Manual = packedScript + "; then put it into the static folder of an installed app, or into a folder that STATICFILES_DIRS lists, " +
		`and add {% load static %}<script defer src="` + djangoSource + `"></script> to the head of the base template`
)

// djangoSettings reads the settings for development. The first setting that it cannot read stays in unknown.
type djangoSettings struct {
	djangoSite
	scope   *python.Scope
	unknown string
}

// items returns what is known of a list.
func (s *djangoSettings) items(name string, value python.Value) []python.Value {
	items := python.Items(value)
	if list, isList := python.Follow(value).(*python.Collection); (!isList || list.Open || slices.Contains(items, nil)) && s.unknown == "" {
		s.unknown = name
	}
	return items
}

func (s *djangoSettings) list(name string) []python.Value {
	if !s.scope.Has(name) {
		return nil
	}
	return s.items(name, s.scope.Get(name))
}

// folder reads a path. A relative one starts where manage.py is run.
func (s *djangoSettings) folder(name string, value python.Value) (dir string, known bool) {
	start := s.Dir
	if s.manage != "" {
		start = path.Dir(s.manage)
	}
	if dir, known = python.Path(value, start); !known && s.unknown == "" {
		s.unknown = name
	}
	return dir, known
}

func hasText(values []python.Value, part string) bool {
	return slices.ContainsFunc(values, func(value python.Value) bool {
		text, _ := value.(python.Text)
		return strings.Contains(strings.ToLower(string(text)), part)
	})
}

// pageHalf leaves Page empty for a project without templates, whose pages may be another package's.
func (site djangoSite) pageHalf(layout *projectscan.Layout) {
	s := &djangoSettings{djangoSite: site, scope: site.settings[0]}
	installed := s.list("INSTALLED_APPS")
	apps := s.appFolders(installed)
	own, jinja := s.templateFolders(apps)
	bases := site.pageTemplates(own...)
	staticURL, urlKnown := s.scope.Get("STATIC_URL").(python.Text)
	var static string
	if s.scope.Has("STATIC_URL") && s.scope.Get("STATIC_URL") != python.None && hasText(installed, "staticfiles") {
		static = s.staticFolder(apps, bases)
	}
	source := djangoSource
	if urlKnown && !strings.Contains(string(staticURL), "//") {
		layout.Static, layout.StaticPath = static, strings.TrimSuffix(path.Clean("/"+string(staticURL)), "/")
		if bases == nil { // Jinja has no static tag
			bases, source = site.pageTemplates(jinja...), layout.StaticPath+"/"+scriptName
		}
	}
	switch {
	case bases != nil && static != "":
		layout.Page = site.tagTemplates(bases, static, func(string) string { return source })
	case s.unknown != "" && !HasPageHalf(site.Imports) && slices.ContainsFunc(site.Files(), func(file string) bool { return strings.Contains("/"+file, "/templates/") }):
		layout.Page = unreadable(s.scope.File, s.unknown, djangoPage)
	}
}

// appFolders returns those of the installed apps that are the project's own.
func (s *djangoSettings) appFolders(installed []python.Value) (dirs []string) {
	for _, value := range installed {
		name, _ := value.(python.Text)
		module := string(name)
		if at := strings.LastIndexByte(module, '.'); at > 0 && module[at+1:] != strings.ToLower(module[at+1:]) { // its AppConfig
			module = strings.TrimSuffix(module[:at], ".apps")
		}
		if module == "" || strings.HasPrefix(module, "django.") {
			continue
		}
		// A folder without __init__.py is an app too.
		for _, inside := range []string{"", ".apps", ".models", ".views"} {
			if file := s.program.Locate(module+inside, s.scope.File); file != "" && (inside != "") != (path.Base(file) == "__init__.py") {
				dirs = append(dirs, path.Dir(file))
				break
			}
		}
	}
	return dirs
}

// templateFolders returns those of Django's own engine and of Jinja, each in the order in which it looks.
func (s *djangoSettings) templateFolders(apps []string) (own, jinja []string) {
	for _, value := range s.list("TEMPLATES") {
		engine, isDict := value.(*python.Collection)
		if !isDict {
			continue
		}
		dirs, name := &own, "templates"
		if hasText([]python.Value{engine.Named["BACKEND"]}, "jinja") {
			dirs, name = &jinja, "jinja2"
		}
		if listed, isSet := engine.Named["DIRS"]; isSet {
			for _, item := range s.items("TEMPLATES", listed) {
				if dir, known := s.folder("TEMPLATES", item); known {
					*dirs = append(*dirs, dir)
				}
			}
		}
		options, _ := engine.Named["OPTIONS"].(*python.Collection)
		if engine.Named["APP_DIRS"] == python.Constant("True") || options != nil && options.Named["loaders"] != nil {
			for _, app := range apps {
				*dirs = append(*dirs, path.Join(app, name))
			}
		}
	}
	return own, jinja
}

// staticFolder returns one in which Django finds files and which no tool overwrites, preferably one that is there. STATIC_ROOT is never one.
func (s *djangoSettings) staticFolder(apps, bases []string) string {
	finders := s.list("STATICFILES_FINDERS")
	var dirs []string
	for _, item := range s.list("STATICFILES_DIRS") {
		if _, hasPrefix := item.(*python.Collection); !hasPrefix && (finders == nil || hasText(finders, "filesystemfinder")) {
			if dir, known := s.folder("STATICFILES_DIRS", item); known {
				dirs = append(dirs, dir)
			}
		}
	}
	if finders == nil || hasText(finders, "appdirectoriesfinder") {
		hasBase := func(app string) bool { return len(bases) > 0 && strings.HasPrefix(bases[0], app+"/") }
		for _, app := range slices.Concat(slices.DeleteFunc(slices.Clone(apps), func(app string) bool { return !hasBase(app) }), apps) {
			dirs = append(dirs, path.Join(app, "static"))
		}
	}
	root, hasRoot := python.Path(s.scope.Get("STATIC_ROOT"), path.Dir(s.manage))
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return s.isBuildOutput(dir) || hasRoot && dir == root })
	if len(dirs) == 0 {
		return ""
	}
	return dirs[max(0, slices.IndexFunc(dirs, s.HasDir))]
}
