package modules

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// scope is code that may change an object after it was made: a module, or a function as one call runs it.
type scope struct {
	module      *script.Module
	assignments []*js.BinaryExpr
	calls       []*js.CallExpr
	// given has the function's arguments.
	given map[*js.Var]Setting
}

// scopes yields those that can reach an object. While one is yielded, its parameters read as its arguments.
func (r *reader) scopes(object Value) iter.Seq[scope] {
	return func(yield func(scope) bool) {
		for _, m := range slices.Compact([]*script.Module{object.Module, r.top}) {
			if !yield(scope{module: m, assignments: m.Assignments, calls: m.Calls}) {
				return
			}
			for _, helper := range r.helpersOf(m) {
				outer := r.given
				r.given = maps.Clone(helper.given)
				more := yield(helper)
				if r.given = outer; !more {
					return
				}
			}
		}
	}
}

// helpersOf returns the project's functions to which m passes an object, and those to which they do.
func (r *reader) helpersOf(m *script.Module) []scope {
	if _, known := r.helpers[m]; !known && r.helpers != nil {
		r.helpers[m] = nil // reading an argument can lead back here
		r.helpers[m] = r.helpersIn(m, m.Calls, nil)
	}
	return r.helpers[m]
}

func (r *reader) helpersIn(m *script.Module, calls []*js.CallExpr, running []js.IExpr) (helpers []scope) {
	for _, call := range calls {
		if from, _ := m.Imported(call.X); !slices.ContainsFunc(call.Args.List, mayBeObject) || from == "" && script.NameOf(call.X) == "" {
			continue
		}
		function, isOwn := r.function(m, call)
		if !isOwn || slices.Contains(running, function.Expr) {
			continue
		}
		outer := r.given
		r.given = maps.Clone(outer)
		r.pass(m, call, function)
		helper := scope{function.Module, nil, script.All[*js.CallExpr](function.Expr), r.given}
		helper.assignments = slices.DeleteFunc(script.All[*js.BinaryExpr](function.Expr), func(operation *js.BinaryExpr) bool {
			return script.Assigned(operation) == nil
		})
		helpers = append(append(helpers, helper), r.helpersIn(function.Module, helper.calls, append(running, function.Expr))...)
		r.given = outer
	}
	return helpers
}

func mayBeObject(argument js.Arg) bool {
	_, isLiteral := script.Literal(argument.Value)
	return !isLiteral
}

// assigned applies the statements that set the key on the object afterwards.
func (r *reader) assigned(object Value, key string, found Setting) Setting {
	for in := range r.scopes(object) {
		m := in.module
		for _, assignment := range in.assignments {
			if owner, name, ok := script.Member(assignment.X); ok && name == key && r.isSame(m, owner, object) {
				later := r.read(m, script.Assigned(assignment))
				if slices.ContainsFunc(later.values, func(value Value) bool { return r.open[value.Expr] }) {
					continue // it builds on the earlier value, as in c.a = { ...c.a }
				}
				later.mayBeUnset = later.mayBeUnset || !alwaysRuns(m, assignment)
				found = later.Or(found)
			} else if entry, isEntry := assignment.X.(*js.IndexExpr); !ok && isEntry && r.isSame(m, entry.X, object) && r.mayName(m, entry.Y, key) {
				found = found.join(unknown)
			}
		}
		for _, call := range in.calls {
			if len(call.Args.List) > 1 && mergesInPlace(m, call) && r.isSame(m, call.Args.List[0].Value, object) {
				found = r.merged(m, call.Args.List[1:], key).join(Setting{}).Or(found)
			}
		}
	}
	return found
}

// mergesInPlace recognises Object.assign, and a package's merge that is called for its effect alone.
func mergesInPlace(m *script.Module, call *js.CallExpr) bool {
	if from, _ := m.Imported(call.X); from == "" || !strings.Contains(strings.ToLower(script.Code(call.X)), "merge") {
		return script.IsMember(call.X, "Object", "assign")
	}
	return slices.ContainsFunc(script.All[*js.ExprStmt](m.AST), func(statement *js.ExprStmt) bool { return statement.Value == call })
}

// mayName reports whether a computed key can be this one. That of a for-in loop is one that the loop's object has.
func (r *reader) mayName(m *script.Module, computed js.IExpr, key string) bool {
	if use, ok := computed.(*js.Var); ok {
		for _, loop := range script.All[*js.ForInStmt](m.AST) {
			if slices.Contains(script.All[*js.Var](loop.Init), script.Declaration(use)) {
				return r.read(m, loop.Value).Get(key).IsSet()
			}
		}
	}
	name, known := r.read(m, computed).Text("")
	return !known || name == key
}

// grows reports whether a list, or an object that stands for one, gets more items afterwards.
func (r *reader) grows(list Value) bool {
	for in := range r.scopes(list) {
		for _, call := range in.calls {
			receiver, method, _ := script.MethodCall(call)
			if slices.Contains([]string{"push", "unshift", "splice"}, string(method)) && r.isSame(in.module, receiver, list) {
				return true
			}
		}
		for _, assignment := range in.assignments {
			if entry, ok := assignment.X.(*js.IndexExpr); ok && r.isSame(in.module, entry.X, list) {
				return true
			}
		}
	}
	return false
}

func (r *reader) isSame(m *script.Module, expr js.IExpr, as Value) bool {
	return slices.ContainsFunc(r.read(m, expr).values, func(value Value) bool { return value.Expr == as.Expr })
}
