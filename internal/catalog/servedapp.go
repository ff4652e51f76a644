package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/projectscan"
)

const (
	// maxServerFiles bounds the files that are parsed; an application is made in the entry, or close to it.
	maxServerFiles = 40
	// maxServerSearch bounds the files that are read when the entries lead to none.
	maxServerSearch = 300
	// maxHops bounds the names, calls and factories between a use of an application and its maker.
	maxHops = 100
)

// holder is a variable or a property that is given a value.
type holder struct {
	module *projectscan.Module
	name   string
	value  js.IExpr
	// passing marks a function's variable that is only returned.
	passing bool
	// late says that the application has routes before it gets here.
	late bool
	// unnamed marks the call that makes an application, as in a chain or a class's field. Its name is the maker's.
	unnamed bool
}

type receiver struct {
	module *projectscan.Module
	name   string
}

// serverCode is the files of a package in which its applications are made and served.
type serverCode struct {
	*projectscan.Folder
	kind      applicationKind
	modules   []*projectscan.Module
	constants map[*projectscan.Module]script.Constants
	holders   []holder
	byValue   map[js.IExpr]holder
	// receivers are the names on which a method of applications is called.
	receivers map[receiver]bool
}

// readServer starts at what the scripts and the platform run and at the usual names, and follows their imports.
// If that shows no application it takes the files that may make one. No test is among them.
func readServer(f *projectscan.Folder, kind applicationKind) *serverCode {
	c := &serverCode{Folder: f, kind: kind, constants: map[*projectscan.Module]script.Constants{}, byValue: map[js.IExpr]holder{}, receivers: map[receiver]bool{}}
	var entries []string
	for _, word := range f.StartWords() {
		switch file := f.Path(word); {
		case script.IsSource(file) && f.IsGenerated(file): // its source has the same path, outside the output's folder
			_, inside, _ := strings.Cut(path.Clean(strings.TrimSuffix(word, path.Ext(word))), "/")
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
	if c.read(entries); len(c.applications()) > 0 {
		return c
	}
	entries = nil
	sources := slices.DeleteFunc(slices.Clone(f.Files()), func(file string) bool { return !script.IsSource(file) || isTooling(file) })
	slices.SortStableFunc(sources, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, file := range sources[:min(len(sources), maxServerSearch)] {
		if text, _ := f.Read(file); strings.Contains(text, kind.word+"()") || strings.Contains(text, "new "+kind.word) {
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

func (c *serverCode) read(files []string) {
	files = slices.DeleteFunc(files, func(file string) bool { return file == "" })
	for i := 0; i < min(len(files), maxServerFiles); i++ {
		m, err := c.Graph.Load(files[i])
		if err != nil {
			continue
		}
		c.add(m)
		for _, specifier := range m.Loads() {
			if file := c.Graph.Locate(m, specifier); file != "" && !slices.Contains(files, file) && !c.IsGenerated(file) {
				files = append(files, file)
			}
		}
	}
}

func (c *serverCode) add(m *projectscan.Module) {
	if c.constants[m] != nil {
		return
	}
	c.modules, c.constants[m] = append(c.modules, m), m.Constants()
	hold := func(name string, value js.IExpr, passing bool) {
		h := holder{module: m, name: name, value: script.Ungroup(value), passing: passing}
		c.holders, c.byValue[h.value] = append(c.holders, h), h
	}
	m.Inspect(func(node js.INode) {
		switch n := node.(type) {
		case *js.BindingElement:
			if variable, ok := n.Binding.(*js.Var); ok && n.Default != nil {
				hold(string(variable.Data), n.Default, !m.Binds(variable) && variable.Uses <= 2)
			}
		case *js.DotExpr:
			object, method, _ := script.Member(n)
			if _, isChain := object.(*js.CallExpr); !isChain && slices.Contains([]string{"use", "get", "route", "listen", "fetch"}, method) {
				c.receivers[receiver{m, script.Code(object)}] = true
			}
		case *js.BinaryExpr:
			if n.Op == js.EqToken && !strings.Contains(script.Code(n.X), "exports") {
				hold(script.Code(n.X), n.Y, false)
			}
		}
	})
}

// trace follows an expression back to the maker of an application, and returns what held it on the way. For anything else it returns nil.
func (c *serverCode) trace(m *projectscan.Module, expr js.IExpr) (way []holder, maker js.IExpr) {
	held := false // the last holder's own statement has expr
	for hops := 0; expr != nil && m != nil && hops < maxHops; hops++ {
		expr = script.Ungroup(expr)
		c.add(m)
		if h, ok := c.byValue[expr]; ok {
			way, held = append(way, h), true
		}
		switch e := expr.(type) {
		case *js.NewExpr:
			if class, _ := c.Graph.Resolve(m, e.X); c.kind.makes(class, true) {
				return way, e
			}
			return nil, nil
		case *js.CallExpr:
			callee, _ := c.Graph.Resolve(m, e.X)
			_, loads := script.Loaded(e)
			switch results := projectscan.Returns(callee.Expr); {
			case c.kind.makes(callee, false):
				return way, e
			case loads:
				m, expr = c.valueOf(m, e)
				held = false
			case len(results) > 0 && callee.Path == nil:
				m, expr, held = callee.Module, results[len(results)-1], false
			default:
				if expr = chainedOn(e); !held && addsRoute(e) {
					for i := range way {
						way[i].late = true
					}
				}
			}
		case *js.UnaryExpr: // await
			expr = e.X
		case *js.BinaryExpr: // app = module.exports = …
			expr = e.Y
		default:
			m, expr = c.valueOf(m, expr)
			held = false
		}
	}
	return nil, nil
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
func (c *serverCode) valueOf(m *projectscan.Module, name js.IExpr) (*projectscan.Module, js.IExpr) {
	if value, _ := c.Graph.Resolve(m, name); value.Expr != nil && value.Expr != name && value.Path == nil {
		return value.Module, value.Expr
	}
	if declared := c.constants[m].Value(name); declared != name {
		return m, declared
	}
	code := script.Code(name)
	if at := slices.IndexFunc(c.holders, func(h holder) bool { return h.module == m && h.name == code }); at >= 0 {
		return m, c.holders[at].value
	}
	return nil, nil
}

// application is one that is made, by the holders from its outermost name to its maker.
type application struct {
	way             []holder
	served, mounted bool
}

// applications leaves out a way that is the end of another's: a factory's variable is no application of its own.
func (c *serverCode) applications() (found []*application) {
	var makers []js.IExpr
	for _, h := range slices.Clone(c.holders) {
		if !c.mayHoldApplication(h) {
			continue
		}
		if way, maker := c.trace(h.module, h.value); maker != nil && way != nil {
			found, makers = append(found, &application{way: way}), append(makers, maker)
		}
	}
	found = append(found, c.unnamedApplications(makers)...)
	all := slices.Clone(found)
	return slices.DeleteFunc(found, func(app *application) bool {
		return slices.ContainsFunc(all, func(other *application) bool {
			return other.passes(app.way[0].value) && other.way[0].value != app.way[0].value
		})
	})
}

// unnamedApplications returns those that are made outside the named ones. It leaves out a subclass, whose type use() would lose.
func (c *serverCode) unnamedApplications(named []js.IExpr) (found []*application) {
	for _, m := range slices.Clone(c.modules) {
		m.Inspect(func(node js.INode) {
			var made, callee js.IExpr
			switch n := node.(type) {
			case *js.NewExpr:
				made, callee = n, n.X
			case *js.CallExpr:
				made, callee = n, n.X
			}
			if made == nil || !script.IsName(callee, c.kind.word) || slices.Contains(named, made) {
				return
			}
			if h, isHeld := c.byValue[made]; isHeld && !h.unnamed {
				return
			}
			if _, maker := c.trace(m, made); maker != nil {
				c.byValue[made] = holder{module: m, name: c.kind.word, value: made, unnamed: true}
				found = append(found, &application{way: []holder{c.byValue[made]}})
			}
		})
	}
	return found
}

// mayHoldApplication spares the parsing of each file that another kind of value comes from.
func (c *serverCode) mayHoldApplication(h holder) bool {
	return c.receivers[receiver{h.module, h.name}] || slices.ContainsFunc([]string{"app", "server", "api", "site"}, func(word string) bool {
		return strings.HasSuffix(strings.ToLower(h.name), word)
	})
}

func (a *application) passes(value js.IExpr) bool {
	return slices.ContainsFunc(a.way, func(h holder) bool { return h.value == value })
}

// served returns where the served application is first held, or nil if the code does not tell which one that is.
func (c *serverCode) served() *holder {
	all := c.applications()
	if len(all) > 1 {
		c.noteUses(all)
	} else if len(all) == 1 && c.isOnlyBelowPath(all[0]) {
		return nil
	}
	apps := slices.Clone(all)
	for _, isLikely := range []func(*application) bool{
		func(app *application) bool { return !app.mounted },
		func(app *application) bool { return app.served },
		func(app *application) bool { return strings.TrimPrefix(app.way[0].name, "this.") == "app" },
		func(app *application) bool { return app.way[0].module == c.modules[0] },
	} {
		if slices.ContainsFunc(apps, isLikely) {
			apps = slices.DeleteFunc(apps, func(app *application) bool { return !isLikely(app) })
		}
	}
	if len(apps) == 0 {
		return nil
	}
	// The innermost holder comes before every route. In a factory of routers too, it would run for each of them.
	for i, h := range slices.Backward(apps[0].way) {
		isOf := func(app *application) bool { return app.passes(h.value) }
		isShared := slices.ContainsFunc(all, func(other *application) bool { return other.mounted && other != apps[0] && isOf(other) })
		if !isShared && !h.late && (i == 0 || !h.passing) && !slices.ContainsFunc(apps, func(other *application) bool { return !isOf(other) }) && !isFactory(h.value) {
			return &h
		}
	}
	return nil
}

// isOnlyBelowPath recognises a router that some package's server mounts at a path such as /api, where it sees no page.
func (c *serverCode) isOnlyBelowPath(app *application) (below bool) {
	c.calls(func(m *projectscan.Module, object js.IExpr, method string, arguments []js.Arg) {
		at, _ := script.String(arguments[0].Value)
		if method != "route" && method != "use" || len(arguments) != 2 || strings.Trim(at, "/*") == "" {
			return
		}
		if name, isName := arguments[1].Value.(*js.Var); isName && script.Code(object) != app.way[0].name {
			way, _ := c.trace(m, name)
			below = below || way != nil && app.passes(way[0].value)
		}
	})
	if below {
		c.noteUses([]*application{app})
	}
	return below && !app.served
}

// isFactory tells what makes applications from one of them.
func isFactory(value js.IExpr) bool {
	call, ok := value.(*js.CallExpr)
	return ok && script.IsName(call.X, "createFactory")
}

// noteUses marks the applications that are mounted in another, and those that are given to a server.
func (c *serverCode) noteUses(apps []*application) {
	for _, m := range slices.Clone(c.modules) {
		m.Inspect(func(node js.INode) {
			used, mounts := applicationUsedBy(node)
			way, _ := c.trace(m, used)
			for _, app := range apps {
				if way != nil && (app.passes(way[0].value) || app.way[0].unnamed && app.passes(way[len(way)-1].value)) {
					app.mounted, app.served = app.mounted || mounts, app.served || !mounts
				}
			}
		})
	}
}

// applicationUsedBy returns what a node serves or mounts, or nil.
func applicationUsedBy(node js.INode) (used js.IExpr, mounts bool) {
	switch n := node.(type) {
	case *js.DotExpr:
		if object, name, _ := script.Member(n); name == "listen" || name == "fetch" {
			return object, false
		}
	case *js.CallExpr:
		_, name, isMethod := script.Member(n.X)
		if variable, ok := n.X.(*js.Var); ok {
			name = string(variable.Data)
		}
		mounts = isMethod && (name == "use" || name == "route")
		serves := slices.Contains([]string{"createServer", "Server", "serve", "serverless", "handle", "onRequest"}, name)
		if (mounts || serves) && len(n.Args.List) > 0 {
			return n.Args.List[len(n.Args.List)-1].Value, mounts
		}
	}
	return nil, false
}
