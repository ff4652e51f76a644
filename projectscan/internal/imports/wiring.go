package imports

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// Route is something in an application that answers requests.
type Route struct {
	Line int
	// Path is answered, and with Beneath all that starts with it.
	Path    string
	Beneath bool
}

// Answers reports whether the route can take a request for this path.
func (r Route) Answers(urlPath string) bool {
	own := strings.TrimSuffix(r.Path, "/") + "/"
	return own == strings.TrimSuffix(urlPath, "/")+"/" || r.Beneath && strings.HasPrefix(urlPath, own)
}

// registration is one call of an application's method.
type registration struct {
	app       string
	method    []byte
	arguments []js.Arg
}

// wiringOf looks at each block by itself: only there is the order of the text that of the calls.
func wiringOf(m *script.Module, entry string, lineOf func([]byte) int) (uncalled bool, after []Route) {
	isMaker := func(expr js.IExpr) bool { return m.LeadsTo(expr, entry, Library) }
	for _, block := range script.All[*js.BlockStmt](m.AST) {
		routes, adapted := map[string][]Route{}, map[string]bool{}
		for _, call := range registrationsIn(block.List) {
			for _, argument := range call.arguments {
				uncalled = uncalled || string(call.method) == "use" && isMaker(argument.Value)
				if made, ok := m.Value(argument.Value).(*js.CallExpr); ok && isMaker(made.X) && !adapted[call.app] {
					after, adapted[call.app] = routes[call.app], true
				}
			}
			if route, answers := call.route(m); answers {
				route.Line = lineOf(call.method)
				routes[call.app] = append(routes[call.app], route)
			}
		}
	}
	return uncalled, after
}

func registrationsIn(statements []js.IStmt) (calls []registration) {
	for _, statement := range statements {
		var node js.INode = statement
		if export, ok := statement.(*js.ExportStmt); ok {
			node = export.Decl
		}
		switch s := node.(type) {
		case *js.ExprStmt:
			calls = append(calls, chainOf(s.Value, "")...)
		case *js.VarDecl:
			for _, element := range s.List {
				if variable, ok := element.Binding.(*js.Var); ok {
					calls = append(calls, chainOf(element.Default, string(variable.Data))...)
				}
			}
		case *js.CallExpr:
			calls = append(calls, chainOf(s, "")...)
		}
	}
	return calls
}

// chainOf unwinds app.get(…).use(…). A chain that starts at no name belongs to the one that it is given to.
func chainOf(expr js.IExpr, givenTo string) (calls []registration) {
	for {
		receiver, method, arguments := script.MethodCall(expr)
		if method == nil {
			break
		}
		calls, expr = append(calls, registration{method: method, arguments: arguments}), receiver
	}
	if variable, ok := expr.(*js.Var); ok {
		givenTo = string(variable.Data)
	}
	for i := range calls {
		calls[i].app = givenTo
	}
	slices.Reverse(calls)
	return calls
}

// route leaves out middleware that passes a request on, such as a logger or a parser.
func (r registration) route(m *script.Module) (route Route, answers bool) {
	if len(r.arguments) == 0 {
		return route, false
	}
	pattern, _ := script.String(r.arguments[0].Value)
	stem := strings.IndexAny(pattern+"*", "*:{(")
	route = Route{Path: pattern[:stem], Beneath: true}
	switch last := m.Value(r.arguments[len(r.arguments)-1].Value); string(r.method) {
	case "get", "all":
		route.Beneath = stem < len(pattern) || pattern == ""
		return route, len(r.arguments) > 1
	case "route":
		return route, true
	case "use":
		if call, ok := last.(*js.CallExpr); ok {
			last = call.X
		}
		name := strings.ToLower(script.Code(last))
		return route, !strings.ContainsAny(name, " {") && (strings.Contains(name, "static") || strings.Contains(name, "route"))
	}
	return route, false
}
