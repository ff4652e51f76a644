package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/projectscan"
	"botscent/report"
)

// The problems of a call of inspect.
const (
	InspectNotAwaited report.Code = "inspect-not-awaited"
	InspectNoRequest  report.Code = "inspect-no-request"
)

// inspectMisuses finds the calls of inspect that never give the application a verdict on the request.
func inspectMisuses(f *projectscan.Folder, use projectscan.Import) (found []projectscan.Misuse) {
	if !slices.Contains(use.Names, "inspect") && !slices.Contains(use.Names, projectscan.Whole) {
		return nil
	}
	m, calls := callsOf(f, use, "inspect")
	for _, call := range calls {
		if len(call.Args.List) == 0 || isHeaders(m, call.Args.List[0].Value) {
			wrong := misuse(InspectNoRequest, use, "%s calls inspect without the request", use.File)
			wrong.Steps = manually("in %s, give it the whole request: `await inspect(request)`", use.File)
			return append(found, wrong)
		}
		if isTakenForVerdict(m, call) {
			wrong := misuse(InspectNotAwaited, use, "%s reads the result of inspect without awaiting it", use.File)
			wrong.Steps = manually("in %s, write `await inspect(request)`, in a function that is async", use.File)
			return append(found, wrong)
		}
	}
	return nil
}

// callsOf returns the file's calls of a member of the imported entry, or of the entry itself.
func callsOf(f *projectscan.Folder, use projectscan.Import, member ...string) (m *script.Module, calls []*js.CallExpr) {
	if !script.IsSource(use.File) {
		return nil, nil
	}
	m, err := f.Graph.Load(use.File)
	if err != nil {
		return nil, nil
	}
	return m, slices.DeleteFunc(slices.Clone(m.Calls), func(call *js.CallExpr) bool {
		// The specifier can also be Deno's or a CDN's, with a version.
		from, taken := m.Imported(m.Value(call.X))
		return !strings.Contains(from, "botscent") || path.Base(from) != path.Base(use.Entry) || !slices.Equal(taken, member)
	})
}

// isHeaders recognises request.headers, and the result of a framework's headers().
func isHeaders(m *script.Module, argument js.IExpr) bool {
	value := script.Awaited(m.Value(argument))
	value = cmp.Or(calleeOf(value), value)
	_, member, _ := script.Member(value)
	return member == "headers" || script.IsName(value, "headers") || script.IsName(value, "Headers")
}

// isTakenForVerdict reports whether the promise is read or sent as it is. Passing it on, or returning it, can be right.
func isTakenForVerdict(m *script.Module, call *js.CallExpr) (taken bool) {
	isIt := func(expr js.IExpr) bool { return expr != nil && m.Value(expr) == js.IExpr(call) }
	settled := false
	for _, node := range script.All[js.INode](m.AST) {
		switch n := node.(type) {
		case *js.DotExpr:
			_, name, _ := script.Member(n)
			taken = taken || isIt(n.X) && !slices.Contains([]string{"then", "catch", "finally"}, name)
		case *js.BindingElement:
			_, unpacks := n.Binding.(*js.BindingObject)
			taken = taken || unpacks && isIt(n.Default)
		case *js.CallExpr:
			_, method, arguments := script.MethodCall(n)
			taken = taken || (string(method) == "json" || string(method) == "stringify") && len(arguments) > 0 && isIt(arguments[0].Value)
		case *js.BinaryExpr: // verdict = await verdict
			settled = settled || n.Op == js.EqToken && isIt(n.X)
		}
	}
	return taken && !settled
}
