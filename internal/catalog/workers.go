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
		Serves: true, Generated: []string{".wrangler"}, Survey: surveyWorker,
	},
	Layer:   Platform,
	Server:  "in the Worker's main file, " + wrapFetch,
	Entries: []Entry{{Name: workersEntry, TurnOn: passTransport, Inspects: true, AlwaysOn: true, BeforeCache: true, Use: wrapFetch}},
})

// workerMain returns the Wrangler configuration or "", the main that it names, and the file that runs.
func workerMain(f *projectscan.Folder) (config, main, file string, known bool) {
	command := f.Command(projectscan.Program{Names: []string{"wrangler"}, Commands: []string{"dev", "deploy"}})
	config = f.Find([]string{path.Join(command.Cwd, "wrangler")}, ".json", ".jsonc", ".toml")
	if named := command.Flag("--config", "-c"); named != "" && !f.IsGenerated(path.Join(command.Cwd, named)) {
		config = path.Join(command.Cwd, named)
	}
	main, known = f.Graph.Config(config).Get("main").Text("")
	return config, main, cmp.Or(mainInScripts(f), path.Join(path.Dir(cmp.Or(config, f.Path("wrangler.json"))), main)), known
}

// workerAnswersItself reports whether the Worker's fetch is a function that does more than hand every request to one router.
func workerAnswersItself(f *projectscan.Folder) bool {
	if !f.Uses(workers) {
		return false
	}
	_, _, file, _ := workerMain(f)
	module, err := f.Graph.Load(file)
	if err != nil {
		return false
	}
	export, _ := f.Graph.Export(module, "default")
	if export == nil {
		return false
	}
	object, isObject := export.Expr.(*js.ObjectExpr)
	if !isObject {
		return false
	}
	fetch, _ := script.Property(object, "fetch")
	if named, isName := fetch.(*js.Var); isName {
		value, _ := f.Graph.Resolve(export.Module, named)
		fetch = value.Expr
	}
	answers := projectscan.Returns(fetch)
	if len(answers) != 1 {
		return len(answers) > 1
	}
	answer := answers[0]
	if awaited, ok := answer.(*js.UnaryExpr); ok {
		answer = awaited.X
	}
	router, method, _ := script.MethodCall(answer)
	return string(method) != "fetch" || !export.Module.Binds(router)
}

func surveyWorker(f *projectscan.Folder) (layout projectscan.Layout) {
	config, main, file, known := workerMain(f)
	settings, home := f.Graph.Config(config), path.Dir(cmp.Or(config, f.Path("wrangler.json")))
	switch {
	case !known:
		layout.Server = []Step{Refusal{File(config), config + " cannot be read, and it names the Worker's file", "in the Worker's main file, " + wrapFetch}}
	case f.HasFile(file) && script.IsSource(file) && !f.IsGenerated(file):
		layout.Server, layout.Sample = wrapWorker(f, file), file
	case settings.Get("pages_build_output_dir").IsSet():
		layout.Server = pagesMiddleware(f, home)
	case config != "" && (main == "" || path.Ext(main) == "" && main[0] != '.'):
		layout.Server = newWorker(f, config, main)
	}
	assets := settings.Get("assets")
	folder, _ := assets.Get("directory").Path(home, "")
	if assets.Get("directory").IsSet() && f.HasDir(folder) && !f.IsGenerated(folder) {
		layout.Static = folder
	}
	layout.Bypass, layout.Misuses = assetsFirst(f, config, assets, folder), workerMisuses(f, file)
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
	module, err := f.Graph.Load(file)
	if err != nil {
		return []Step{Refusal{File(file), err.Error(), instead}}
	}
	export, _ := f.Graph.Export(module, "default")
	if export == nil {
		return []Step{Manual("give " + file + " a default export, since a listener for fetch cannot be wrapped; then " + wrapFetch)}
	}
	_, isObject := export.Expr.(*js.ObjectExpr)
	switch _, isClass := export.Expr.(*js.ClassDecl); {
	case hasFetch(f, export.Value, maxWrappers):
		change := func(s *javascript.Source) ([]byte, error) {
			return s.WrapProperty(javascript.Export{Name: "withBotscent", Entry: workersEntry}, "fetch")
		}
		return []Step{editScript(file, change, "%s", instead)}
	case isClass:
		return []Step{Manual("in " + file + ", rename the class's fetch to #fetch, and add `fetch(request) { return withBotscent((asked) => this.#fetch(asked))(request) }`, with { withBotscent } from " + workersEntry)}
	case isObject && !f.Graph.Setting(export.Module, export.Expr).Get("fetch").IsSet():
		return nil // it only has a queue or a schedule
	default:
		return []Step{Refusal{File(file), "only running " + file + " would show whether its default export is an object with a fetch", instead}}
	}
}

// maxWrappers is more calls than stand between a Worker's export and its object.
const maxWrappers = 4

// hasFetch knows an object with one, a router, a framework's server entry, and a wrapper or a factory of those.
func hasFetch(f *projectscan.Folder, value projectscan.Value, depth int) bool {
	leadsToFetch := func(module *projectscan.Module, expr js.IExpr) bool {
		found, _ := f.Graph.Resolve(module, expr)
		return expr != nil && depth > 0 && hasFetch(f, found, depth-1)
	}
	var callee js.IExpr
	var inner []js.Arg
	switch made := value.Expr.(type) {
	case *js.ObjectExpr:
		fetch, _ := script.Property(made, "fetch")
		return value.Path == nil && (fetch != nil || slices.ContainsFunc(made.List, func(p js.Property) bool { return p.Spread && leadsToFetch(value.Module, p.Value) }))
	case *js.NewExpr:
		callee = made.X
	case *js.CallExpr:
		callee, inner = made.X, made.Args.List
	default:
		return strings.HasSuffix(value.Package, "/server-entry")
	}
	if script.Code(callee) == "Object.freeze" { // it cannot be given the wrap
		return false
	}
	maker, _ := f.Graph.Resolve(value.Module, callee)
	isMaker := func(ending string) bool { return strings.HasSuffix(strings.Join(maker.Path, "."), ending) }
	if maker.Package != "" && slices.ContainsFunc([]string{"Router", "Hono", "OAuthProvider", "ServerEntry"}, isMaker) {
		return true
	}
	receiver, _, _ := script.MethodCall(value.Expr)
	return slices.ContainsFunc(inner, func(argument js.Arg) bool { return leadsToFetch(value.Module, argument.Value) }) ||
		slices.ContainsFunc(projectscan.Returns(maker.Expr), func(result js.IExpr) bool { return leadsToFetch(maker.Module, result) }) ||
		receiver != nil && leadsToFetch(value.Module, receiver)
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
