package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/prefer"
	"botscent/internal/base/script"
	"botscent/projectscan"
)

const (
	// maxServerFiles bounds the files that are parsed; an application is made in the entry, or close to it.
	maxServerFiles = 40
	// maxServerSearch bounds the files that are read when the entries lead to none.
	maxServerSearch = 300
	// maxServerText bounds the bytes of a file in which imports are looked for; a larger one is a bundle.
	maxServerText = 200 << 10
	// maxHops bounds the names, calls and factories between a use of an application and its maker.
	maxHops = 100
)

// holder is a variable or a property that is given a value.
type holder struct {
	module *script.Module
	name   string
	value  js.IExpr
	// likely marks one that is named or used like an application. Following only those spares the parsing of many files.
	likely bool
	// passing marks one that only hands the value on, as a function's variable that is returned.
	passing bool
	// late says that the application has routes before it gets here.
	late bool
	// unnamed marks the call that makes an application, as in a chain or a class's field. Its name is the maker's.
	unnamed bool
}

// application is one that is made, by the holders from its outermost name to its maker.
type application struct {
	way             []holder
	served, mounted bool
}

func (a *application) passes(h holder) bool {
	return slices.ContainsFunc(a.way, func(own holder) bool { return own.value == h.value })
}

// serverCode is the files of a package in which its applications are made and served.
type serverCode struct {
	*projectscan.Folder
	kind applicationKind
	// installed says that it has the adapter. An imported file is then parsed only if it may tell of the pages, since parsing is most of a scan's time.
	installed bool
	modules   []*script.Module
	holders   []holder
	byValue   map[js.IExpr]holder
	apps      []*application
}

// readServer starts at what the scripts and the platform run and at the usual names, and follows their imports.
// If that shows no application it takes the files that may make one. No test is among them.
func readServer(f *projectscan.Folder, kind applicationKind) *serverCode {
	c := &serverCode{Folder: f, kind: kind, byValue: map[js.IExpr]holder{}}
	var entries []string
	for _, file := range f.StartPaths() {
		switch {
		case script.IsSource(file) && f.IsGenerated(file): // its source has the same path, outside the output's folder
			_, inside, _ := strings.Cut(strings.TrimPrefix(strings.TrimSuffix(file, path.Ext(file)), f.Dir+"/"), "/")
			entries = append(entries, f.Source(f.Path("src", inside), f.Path(inside)))
		case script.IsSource(file) || path.Ext(file) == "":
			entries = append(entries, cmp.Or(f.First(file), f.Source(file)))
		}
	}
	for _, dir := range []string{".", "src", "server", "src/server", "api", "worker", "src/worker", "app"} {
		for _, stem := range []string{"app", "server", "index", "main", "worker"} {
			entries = append(entries, f.Source(f.Path(dir, stem)))
		}
	}
	for _, use := range f.Imports {
		if use.Entry == kind.entry {
			entries, c.installed = append(entries, use.File), true
		}
	}
	if c.read(entries); len(c.apps) > 0 {
		return c
	}
	entries = nil
	sources := slices.DeleteFunc(slices.Clone(f.Files()), func(file string) bool { return !script.IsSource(file) || isTooling(file) })
	slices.SortStableFunc(sources, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, file := range sources[:min(len(sources), maxServerSearch)] {
		if text, _ := f.Read(file); containsOneOf(text, kind.word+"()", "new "+kind.word) {
			entries = append(entries, file)
		}
	}
	c.read(entries)
	return c
}

// isTooling reports whether a file lies where a server is one for tests or for development.
func isTooling(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool {
		return slices.Contains([]string{"test", "spec", "e2e", "cypress", "mock", "fixture", "script", "tool", "benchmark", "doc", "example"}, strings.TrimSuffix(strings.Trim(dir, "_."), "s"))
	})
}

// read finds the applications in the files, and in those that they import.
func (c *serverCode) read(files []string) {
	files = slices.DeleteFunc(files, func(file string) bool { return file == "" })
	named := len(files)
	for i := 0; i < min(len(files), maxServerFiles) && (i != named || !c.isComplete()); i++ {
		text, _ := c.Read(files[i])
		if i < named || !c.installed || containsOneOf(text, "static", "Static", "views", "nunjucks", "</head>") {
			if m, err := c.Graph.Load(files[i]); err == nil {
				c.add(m)
			}
		}
		for _, use := range script.Imports(text[:min(len(text), maxServerText)]) {
			if file := c.Graph.LocateFrom(files[i], use.Specifier); file != "" && !use.TypesOnly && !slices.Contains(files, file) && !c.IsGenerated(file) {
				files = append(files, file)
			}
		}
	}
	var all []*application
	for i := 0; i < len(c.holders); i++ { // a trace can add more
		if h := c.holders[i]; h.likely {
			if way := c.trace(h.module, h.value); way != nil {
				all = append(all, &application{way: way})
			}
		}
	}
	// A way that is the end of another's, as from a factory's variable, is no application of its own.
	c.apps = slices.DeleteFunc(slices.Clone(all), func(app *application) bool {
		return slices.ContainsFunc(all, func(other *application) bool {
			return other.passes(app.way[0]) && other.way[0].value != app.way[0].value
		})
	})
}

// isComplete reports whether the package has both halves, and the files so far show where its script is served from.
func (c *serverCode) isComplete() bool {
	folder, _ := c.staticFolder()
	return c.installed && HasPageHalf(c.Imports) && folder != ""
}

func (c *serverCode) add(m *script.Module) {
	if slices.Contains(c.modules, m) {
		return
	}
	c.modules = append(c.modules, m)
	receivers := map[string]bool{}
	for _, member := range script.All[*js.DotExpr](m.AST) {
		object, method, _ := script.Member(member)
		if _, isChain := object.(*js.CallExpr); !isChain && slices.Contains([]string{"use", "get", "route", "listen", "fetch"}, method) {
			receivers[script.Code(object)] = true
		}
	}
	hold := func(h holder) {
		h.module, h.value = m, script.Ungroup(h.value)
		h.likely = h.unnamed || receivers[h.name] || endsInOneOf(strings.ToLower(h.name), "app", "server", "api", "site")
		c.holders, c.byValue[h.value] = append(c.holders, h), h
	}
	for _, node := range script.All[js.INode](m.AST) {
		switch n := node.(type) {
		case *js.BindingElement:
			if variable, ok := n.Binding.(*js.Var); ok && n.Default != nil {
				hold(holder{name: string(variable.Data), value: n.Default, passing: !m.Binds(variable) && variable.Uses <= 2})
			}
		case *js.BinaryExpr:
			if n.Op == js.EqToken && !strings.Contains(script.Code(n.X), "exports") {
				hold(holder{name: script.Code(n.X), value: n.Y})
			}
		case js.IExpr: // not a subclass, whose type use() would lose
			if script.IsName(calleeOf(n), c.kind.word) && c.byValue[n].value == nil {
				hold(holder{name: c.kind.word, value: n, unnamed: true, passing: true})
			}
		}
	}
}

func containsOneOf(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func endsInOneOf(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// calleeOf returns what a call or a new is made of, and nil for any other expression.
func calleeOf(expr js.IExpr) js.IExpr {
	switch made := expr.(type) {
	case *js.NewExpr:
		return made.X
	case *js.CallExpr:
		return made.X
	default:
		return nil
	}
}

// trace follows an expression back to the maker of an application, and returns what held it on the way. For anything else it returns nil.
func (c *serverCode) trace(m *script.Module, expr js.IExpr) (way []holder) {
	held := false // the last holder's own statement has expr
	for hops := 0; expr != nil && m != nil && hops < maxHops; hops++ {
		expr = script.Ungroup(expr)
		c.add(m)
		if h, ok := c.byValue[expr]; ok {
			way, held = append(way, h), true
		}
		callee, _ := c.Graph.Resolve(m, calleeOf(expr))
		results := script.Returns(callee.Expr)
		call, isCall := expr.(*js.CallExpr)
		_, isNew := expr.(*js.NewExpr)
		_, loads := script.Loaded(expr)
		switch assignment, assigns := expr.(*js.BinaryExpr); {
		case c.kind.makes(callee, isNew):
			return way
		case assigns: // app = module.exports = …
			expr = assignment.Y
		case script.Awaited(expr) != expr:
			expr = script.Awaited(expr)
		case !isCall || loads:
			m, expr = c.valueOf(m, expr)
			held = false
		case len(results) > 0 && callee.Path == nil:
			m, expr, held = callee.Module, results[len(results)-1], false
		default:
			for i := range way {
				way[i].late = way[i].late || !held && addsRoute(call)
			}
			expr = chainedOn(call)
		}
	}
	return nil
}

// chainedOn returns the receiver of a method that gives the application back, or nil.
func chainedOn(call *js.CallExpr) js.IExpr {
	object, method, arguments := script.MethodCall(call)
	if name := string(method); name == "listen" || name == "request" || name == "fetch" || (name == "get" || name == "route") && len(arguments) == 1 {
		return nil
	}
	return object
}

func addsRoute(call *js.CallExpr) bool {
	_, method, _ := script.MethodCall(call)
	return slices.Contains([]string{"get", "all", "on", "route", "mount", "openapi"}, string(method))
}

// valueOf follows a name through the modules, or to what it is given in its own.
func (c *serverCode) valueOf(m *script.Module, name js.IExpr) (*script.Module, js.IExpr) {
	if value, _ := c.Graph.Resolve(m, name); value.Expr != nil && value.Expr != name && value.Path == nil {
		return value.Module, value.Expr
	}
	if declared := m.Value(name); declared != name {
		return m, declared
	}
	code := script.Code(name)
	if at := slices.IndexFunc(c.holders, func(h holder) bool { return h.module == m && h.name == code }); at >= 0 {
		return m, c.holders[at].value
	}
	return nil, nil
}

// served returns where the served application is first held, or nil if the code does not tell which one that is.
func (c *serverCode) served() *holder {
	isBelowPath := len(c.apps) == 1 && c.isBelowPath(c.apps[0])
	if len(c.apps) > 1 || isBelowPath {
		c.noteUses()
	}
	apps := prefer.Best(c.apps,
		func(app *application) bool { return !app.mounted },
		func(app *application) bool { return app.served },
		func(app *application) bool { return strings.TrimPrefix(app.way[0].name, "this.") == "app" },
		func(app *application) bool { return app.way[0].module == c.modules[0] },
	)
	if len(apps) == 0 || isBelowPath && !apps[0].served {
		return nil
	}
	// The innermost holder comes before every route. In a factory of routers too, it would run for each of them.
	for i, h := range slices.Backward(apps[0].way) {
		isShared := slices.ContainsFunc(c.apps, func(other *application) bool { return other.mounted && other != apps[0] && other.passes(h) })
		missesOne := slices.ContainsFunc(apps, func(other *application) bool { return !other.passes(h) })
		isFactory := script.IsName(calleeOf(h.value), "createFactory")
		if !isShared && !missesOne && !isFactory && !h.late && (i == 0 || !h.passing) {
			return &h
		}
	}
	return nil
}

// isBelowPath recognises a router that some package's server mounts at a path such as /api, where it sees no page.
func (c *serverCode) isBelowPath(app *application) bool {
	return slices.ContainsFunc(c.calls("route", "use"), func(call methodCall) bool {
		at, _ := script.String(call.arguments[0].Value)
		name, isName := call.last().(*js.Var)
		if len(call.arguments) != 2 || strings.Trim(at, "/*") == "" || !isName || script.Code(call.object) == app.way[0].name {
			return false
		}
		way := c.trace(call.module, name)
		return way != nil && app.passes(way[0])
	})
}

// noteUses marks the applications that are mounted in another, and those that are given to a server.
func (c *serverCode) noteUses() {
	for _, m := range slices.Clone(c.modules) {
		for _, node := range script.All[js.IExpr](m.AST) {
			used, mounts := applicationUsedBy(node)
			way := c.trace(m, used)
			for _, app := range c.apps {
				if way != nil && (app.passes(way[0]) || app.way[0].unnamed && app.passes(way[len(way)-1])) {
					app.mounted, app.served = app.mounted || mounts, app.served || !mounts
				}
			}
		}
	}
}

// applicationUsedBy returns what an expression serves or mounts, or nil.
func applicationUsedBy(expr js.IExpr) (used js.IExpr, mounts bool) {
	if object, name, _ := script.Member(expr); name == "listen" || name == "fetch" {
		return object, false
	}
	call, isCall := expr.(*js.CallExpr)
	if !isCall || len(call.Args.List) == 0 {
		return nil, false
	}
	_, method, _ := script.Member(call.X)
	mounts = method == "use" || method == "route"
	if mounts || slices.Contains([]string{"createServer", "Server", "serve", "serverless", "handle", "onRequest"}, cmp.Or(method, script.NameOf(call.X))) {
		used = call.Args.List[len(call.Args.List)-1].Value
	}
	return used, mounts
}
