package python

import (
	"path"
	"slices"
	"strings"

	"botscent/internal/base/lazy"
)

// launchers are the files that say how a project is started, the surest first.
var launchers = strings.Fields(`Procfile .flaskenv pyproject.toml Dockerfile Containerfile docker-compose.yml docker-compose.yaml compose.yml compose.yaml
	gunicorn.conf.py uwsgi.ini app.yaml render.yaml railway.json railway.toml fly.toml nixpacks.toml
	entrypoint.sh docker-entrypoint.sh boot.sh start.sh run.sh scripts/start.sh Makefile justfile package.json .env .env.example`)

var (
	// targetPattern matches pkg.module:name, a file, or what follows FLASK_APP or --app.
	targetPattern = lazy.Regexp(`([A-Za-z_][\w./]*):([A-Za-z_][\w.]*)|([\w./]+\.py)\b|(?:FLASK_APP|--app)["']?[ =:,]+["']?([\w./]+)(?::([A-Za-z_]\w*))?`)
	folderPattern = lazy.Regexp(`(?:--app-dir|--chdir|--pythonpath|\bcd)["']?[ =,]+["']?([\w./-]+)`)
)

// target is a module that a command names, with the name in it, or "" for the usual ones.
type target struct{ file, name string }

// Launchers returns the text of each file that says how the package is started, without comments.
func (p *Program) Launchers() (texts []string) {
	for _, name := range launchers {
		text := p.Read(path.Join(p.dir, name)).Text
		lines := slices.DeleteFunc(strings.Split(strings.ReplaceAll(text, "\\\n", " "), "\n"), func(line string) bool {
			return strings.HasPrefix(strings.TrimSpace(line), "#") || name == "Procfile" && !strings.HasPrefix(line, "web")
		})
		texts = append(texts, strings.Join(lines, "\n"))
	}
	return texts
}

func (p *Program) targetsIn(text string) (targets []target) {
	for line := range strings.Lines(text) {
		if !startsServer(line) {
			continue
		}
		dir := p.dir
		if given := folderPattern().FindStringSubmatch(line); given != nil {
			dir = path.Join(dir, given[1])
		}
		for _, match := range targetPattern().FindAllStringSubmatch(line, -1) {
			if file := p.named(dir, match[1]+match[3]+match[4]); file != "" {
				targets = append(targets, target{file, match[2] + match[5]})
			}
		}
	}
	return targets
}

// startsServer reports whether a line can name an application. A pattern would take most of a scan's time on a long file.
func startsServer(line string) bool {
	line = strings.ToLower(strings.TrimSpace(line))
	key := line[:len(line)-len(strings.TrimLeft(line, "abcdefghijklmnopqrstuvwxyz0123456789_"))]
	return slices.Contains([]string{"module", "entrypoint", "web", "cmd", "command"}, key) ||
		containsAny(line, "corn", "granian", "daphne", "waitress", "uwsgi", "wsgi_app", "app_module", "flask ", "flask_", `flask"`, "flask'", "fastapi ", `fastapi"`, "fastapi'")
}

// named returns the file that a command names by its module or its path. An image may have
// had one folder of the package copied to its top, so a name that fits only one file counts too.
func (p *Program) named(dir, name string) string {
	module := strings.ReplaceAll(strings.TrimSuffix(strings.TrimLeft(name, "./"), ".py"), "/", ".")
	if file := p.Locate(module, path.Join(dir, "-")); file != "" {
		return file
	}
	stem := "/" + strings.ReplaceAll(module, ".", "/")
	fitting := slices.DeleteFunc(p.Sources(), func(file string) bool {
		return !strings.HasSuffix(file, stem+".py") && !strings.HasSuffix(file, stem+"/__init__.py")
	})
	if len(fitting) != 1 {
		return ""
	}
	return fitting[0]
}

// Import returns the name under which a server imports the application's module, and the folder that the name starts at.
func (a App) Import() (module, root string) {
	p := a.program
	root = p.rootOf(a.File)
	above := 0 // a relative import needs that many packages around the module
	for _, statement := range p.Read(a.File).Statements() {
		for _, taken := range statement.Imports() {
			above = max(above, len(taken.Module)-len(strings.TrimLeft(taken.Module, ".")))
			for _, name := range []string{taken.Module, taken.Module + "." + taken.Name} {
				if file, from := p.locate(name, a.File); file != "" && name[0] != '.' && strings.HasPrefix(root+"/", strings.TrimPrefix(from+"/", "./")) {
					root = from
				}
			}
		}
	}
	if needed := path.Join(a.File, strings.Repeat("../", above+1)); len(needed) < len(root) && !strings.HasPrefix(needed, "..") {
		root = needed
	}
	return nameFrom(root, a.File), root
}
