package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/fix/javascript"
	"botscent/projectscan"
	"botscent/report"
)

const (
	workers      = "Cloudflare Workers"
	workersEntry = "botscent/workers"
	wrapFetch    = "give the default export `fetch: withBotscent(handler)`, with { withBotscent } from botscent/workers; if the handler uses `this`, bind it to its object first"
)

// The problems that a Worker can have. Package checks declares them.
const (
	WrapMisplaced report.Code = "wrap-misplaced"
	StaticAssets  report.Code = "no-entry-static-assets"
)

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: workers, NPM: []string{"wrangler"}, Files: []string{"wrangler.json", "wrangler.jsonc", "wrangler.toml"},
		Serves: true, Generated: []string{".wrangler"}, Program: wranglerProgram, Survey: surveyWorker,
	},
	Layer:   Platform,
	Server:  "in the Worker's main file, " + wrapFetch,
	Entries: []Entry{{Name: workersEntry, TurnOn: passTransport, Inspects: true, AlwaysOn: true, BeforeCache: true, Use: wrapFetch, Misuses: wrapMisuses}},
})

var wranglerProgram = projectscan.Program{Names: []string{"wrangler"}, Commands: []string{"dev", "deploy"}}

// wrangler is a Worker's configuration.
type wrangler struct {
	projectscan.Setting
	// config is its file or "", and home the folder that its paths start at. file is the one that runs.
	config, home, file string
}

func readWrangler(f *projectscan.Folder) wrangler {
	command := f.Command(wranglerProgram)
	config := f.Find([]string{path.Join(command.Cwd, "wrangler")}, ".json", ".jsonc", ".toml")
	if named := command.Flag("--config", "-c"); named != "" && !f.IsGenerated(path.Join(command.Cwd, named)) {
		config = path.Join(command.Cwd, named)
	}
	settings, home := f.Graph.Config(config), path.Dir(cmp.Or(config, f.Path("wrangler.json")))
	main, _ := settings.Get("main").Text("")
	return wrangler{settings, config, home, cmp.Or(mainInScripts(f), path.Join(home, main))}
}

// defaultExport returns the zero Value for a file without one.
func defaultExport(f *projectscan.Folder, file string) (value projectscan.Value, err error) {
	module, err := f.Graph.Load(file)
	if err == nil {
		if export, _ := f.Graph.Export(module, "default"); export != nil {
			value = export.Value
		}
	}
	return value, err
}

// workerAnswersItself reports whether the Worker's fetch is a function that does more than hand every request to one router.
func workerAnswersItself(f *projectscan.Folder) bool {
	exported, _ := defaultExport(f, readWrangler(f).file)
	object, isObject := exported.Expr.(*js.ObjectExpr)
	if !isObject {
		return false
	}
	property, _ := script.Property(object, "fetch")
	fetch, _ := f.Graph.Resolve(exported.Module, property)
	answers := script.Returns(fetch.Expr)
	if len(answers) != 1 {
		return len(answers) > 1
	}
	router, method, _ := script.MethodCall(script.Awaited(answers[0]))
	return string(method) != "fetch" || !exported.Module.Binds(router)
}

func surveyWorker(f *projectscan.Folder) (layout projectscan.Layout) {
	w := readWrangler(f)
	switch main, known := w.Get("main").Text(""); {
	case !known:
		layout.Server = []Step{Refusal{File(w.config), w.config + " cannot be read, and it names the Worker's file", "in the Worker's main file, " + wrapFetch}}
	case f.HasFile(w.file) && script.IsSource(w.file) && !f.IsGenerated(w.file):
		layout.Server, layout.Sample = wrapWorker(f, w.file), w.file
	case w.Get("pages_build_output_dir").IsSet():
		layout.Server = pagesMiddleware(f, w.home)
	case w.config != "" && (main == "" || path.Ext(main) == "" && main[0] != '.'):
		layout.Server = newWorker(f, w.config, main)
	}
	assets := w.Get("assets")
	folder, _ := assets.Get("directory").Path(w.home, "")
	if assets.Get("directory").IsSet() && f.HasDir(folder) && !f.IsGenerated(folder) {
		layout.Static = folder
	}
	layout.Bypass = assetsFirst(f, w.config, assets, folder)
	return layout
}

// mainInScripts returns the file in `wrangler dev FILE`, which outranks the configuration's; or "".
func mainInScripts(f *projectscan.Folder) string {
	for _, name := range []string{"dev", "start", "deploy"} {
		_, arguments, _ := strings.Cut(f.Scripts[name], "wrangler ")
		arguments, _, _ = strings.Cut(arguments, "&")
		for word := range strings.FieldsSeq(arguments) {
			if script.IsSource(word) && f.HasFile(f.Path(word)) {
				return f.Path(word)
			}
		}
	}
	return ""
}

// wrapWorker edits only a Worker that provably answers requests: for any other, the wrap would throw as it loads.
func wrapWorker(f *projectscan.Folder, file string) []Step {
	instead := Manual("in " + file + ", " + wrapFetch)
	exported, err := defaultExport(f, file)
	_, isObject := exported.Expr.(*js.ObjectExpr)
	switch _, isClass := exported.Expr.(*js.ClassDecl); {
	case err != nil:
		return []Step{Refusal{File(file), err.Error(), instead}}
	case exported.Module == nil && exported.Package == "":
		return manually("give %s a default export, since a listener for fetch cannot be wrapped; then %s", file, wrapFetch)
	case hasFetch(f, exported, maxWrappers):
		change := func(s *javascript.Source) ([]byte, error) {
			return s.WrapProperty(javascript.Export{Name: "withBotscent", Entry: workersEntry}, "fetch")
		}
		return []Step{editScript(file, change, "%s", instead)}
	case isClass:
		return manually("in %s, rename the class's fetch to #fetch, and add `fetch(request) { return withBotscent((asked) => this.#fetch(asked))(request) }`, with { withBotscent } from %s", file, workersEntry)
	case isObject && !f.Graph.Setting(exported.Module, exported.Expr).Get("fetch").IsSet():
		return nil // it only has a queue or a schedule
	default:
		return []Step{Refusal{File(file), "only running " + file + " would show whether its default export is an object with a fetch", instead}}
	}
}

// maxWrappers is more calls than stand between a Worker's export and its object.
const maxWrappers = 4

// hasFetch knows an object with one, a router, a framework's server entry, and a wrapper or a factory of those.
func hasFetch(f *projectscan.Folder, value projectscan.Value, depth int) bool {
	leadsToFetch := func(module *script.Module, expr js.IExpr) bool {
		found, _ := f.Graph.Resolve(module, expr)
		return expr != nil && depth > 0 && hasFetch(f, found, depth-1)
	}
	if object, isObject := value.Expr.(*js.ObjectExpr); isObject {
		fetch, _ := script.Property(object, "fetch")
		return value.Path == nil && (fetch != nil || slices.ContainsFunc(object.List, func(p js.Property) bool { return p.Spread && leadsToFetch(value.Module, p.Value) }))
	}
	callee := calleeOf(value.Expr)
	if callee == nil || script.IsMember(callee, "Object", "freeze") { // what is frozen cannot be given the wrap
		return strings.HasSuffix(value.Package, "/server-entry")
	}
	maker, _ := f.Graph.Resolve(value.Module, callee)
	if maker.Package != "" && endsInOneOf(strings.Join(maker.Path, "."), "Router", "Hono", "OAuthProvider", "ServerEntry") {
		return true
	}
	call, isCall := value.Expr.(*js.CallExpr)
	receiver, _, _ := script.MethodCall(value.Expr)
	return isCall && slices.ContainsFunc(call.Args.List, func(argument js.Arg) bool { return leadsToFetch(value.Module, argument.Value) }) ||
		slices.ContainsFunc(script.Returns(maker.Expr), func(result js.IExpr) bool { return leadsToFetch(maker.Module, result) }) ||
		leadsToFetch(value.Module, receiver)
}

// newWorker is for a site of assets alone, or whose main is a package's. A new Worker runs more often, so it stays advice.
func newWorker(f *projectscan.Folder, config, main string) []Step {
	name, line, answer := "worker"+f.Extension(""), "", "env.ASSETS.fetch(request)"
	setting := `set main to "` + name + `", assets.binding to "ASSETS" and assets.run_worker_first to true in ` + config
	if main != "" {
		line, answer, setting = "import handler from '"+main+"';", "handler.fetch(request)", `set main to "`+name+`" in `+config
	}
	lines := []string{"import { withBotscent } from '" + workersEntry + "';", line, "export default { fetch: withBotscent((request, env) => " + answer + ") };"}
	return []Step{ByHand{Create{File(path.Join(path.Dir(config), name)), lines}}, Manual(setting)}
}

func pagesMiddleware(f *projectscan.Folder, home string) []Step {
	const line = "export const onRequest = (context) => withBotscent(() => context.next())(context.request)"
	if existing := f.Source(path.Join(home, "functions/_middleware")); existing != "" {
		return []Step{Manual("in " + existing + ", make onRequest a list that starts with `(context) => withBotscent(() => context.next())(context.request)`, with { withBotscent } from " + workersEntry)}
	}
	return []Step{ByHand{Create{File(path.Join(home, "functions/_middleware.js")), []string{"import { withBotscent } from '" + workersEntry + "';", "", line}}}}
}

// wrapMisuses finds a withBotscent that is given an object or a method that needs one, or that stands in place of the object that a Worker exports.
func wrapMisuses(f *projectscan.Folder, use projectscan.Import) (found []projectscan.Misuse) {
	var exported projectscan.Value
	if f.Uses(workers) && use.File == readWrangler(f).file {
		exported, _ = defaultExport(f, use.File)
	}
	module, calls := callsOf(f, use, "withBotscent")
	for _, call := range slices.DeleteFunc(calls, func(call *js.CallExpr) bool { return len(call.Args.List) == 0 }) {
		var observed string
		given, _ := f.Graph.Resolve(module, call.Args.List[0].Value)
		switch _, isObject := given.Expr.(*js.ObjectExpr); {
		case given.Path == nil && (isObject || hasFetch(f, given, 0)):
			observed = "wraps the Worker's object, not its fetch"
		case exported.Expr == js.IExpr(call):
			observed = "exports the wrapped function, where a Worker exports an object with a fetch"
		case given.Path == nil && script.UsesThis(given.Expr):
			observed = "wraps a handler that uses `this`, which it no longer gets"
		default:
			continue
		}
		mistake := misuse(WrapMisplaced, use, "%s %s", use.File, observed)
		mistake.Steps = manually("in %s, keep the object as the default export, and give it `fetch: withBotscent(handler)`; if the handler uses `this`, bind it to its object first", use.File)
		found = append(found, mistake)
	}
	return found
}
