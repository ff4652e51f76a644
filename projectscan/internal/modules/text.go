package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// rootMark starts a text that names a path from the project's root, as __dirname does.
const rootMark = "\x00"

// ownPath reads the names by which a module knows where it is. Any other global is unknown.
func (r *reader) ownPath(m *script.Module, global string) Setting {
	name := m.Path
	switch global {
	case "__dirname", "import.meta.dirname", "import.meta.dir":
		name = path.Dir(name)
	case "__filename", "import.meta.filename", "import.meta.path", "import.meta.url":
	default:
		return unknown
	}
	return r.just(Value{Module: m, Expr: &js.LiteralExpr{Data: []byte(rootMark + "/" + name)}})
}

// text reads strings, other literals, templates and sums of them, and the usual ways to build a path.
func (r *reader) text(value Value) (text string, known bool) {
	if text, ok := script.String(value.Expr); ok {
		return text, true
	}
	if literal, ok := script.Literal(value.Expr); ok {
		return string(literal.Data), true
	}
	if r.open[value.Expr] {
		return "", false
	}
	r.open[value.Expr], known = true, true
	defer delete(r.open, value.Expr)
	part := func(expr js.IExpr) string {
		text, ok := r.read(value.Module, expr).Text("")
		known = known && ok
		return text
	}
	switch e := value.Expr.(type) {
	case *js.TemplateExpr:
		for _, piece := range e.List {
			text += string(piece.Value[1:len(piece.Value)-2]) + part(piece.Expr)
		}
		return text + string(e.Tail[1:len(e.Tail)-1]), known && e.Tag == nil
	case *js.BinaryExpr:
		text = part(e.X) + part(e.Y)
		return text, known && e.Op == js.AddToken
	case *js.NewExpr:
		if script.IsName(e.X, "URL") && e.Args != nil && len(e.Args.List) == 2 {
			text = joined(path.Dir(part(e.Args.List[1].Value)), part(e.Args.List[0].Value))
			return text, known && strings.HasPrefix(text, rootMark)
		}
	case *js.CallExpr:
		if result, isOwn := r.call(value.Module, e); isOwn {
			return result.Text("")
		}
		var parts []string
		for _, argument := range e.Args.List {
			parts = append(parts, part(argument.Value))
		}
		text, isPath := pathFrom(r.calleeOf(value.Module, e), parts)
		return text, known && isPath && !isOthersMethod(value.Module, e)
	}
	return "", false
}

// isOthersMethod tells a list's join, or require.resolve, from the functions for paths.
func isOthersMethod(m *script.Module, call *js.CallExpr) bool {
	object, name, isMethod := script.Member(call.X)
	from, _ := m.Imported(call.X)
	return isMethod && from == "" && name != "cwd" && !script.IsName(object, "path")
}

// pathFrom does what the functions of Node.js do to paths.
func pathFrom(function string, parts []string) (name string, known bool) {
	switch {
	case function == "cwd":
		return ".", true
	case function == "dirname" && len(parts) == 1:
		return path.Dir(parts[0]), true
	default:
		return joined(parts...), slices.Contains([]string{"join", "resolve", "normalize", "normalizePath", "fileURLToPath"}, function)
	}
}

// joined starts again at the last part that is absolute, and keeps a way out of the project from folding into it.
func joined(parts ...string) string {
	for i, part := range slices.Backward(parts) {
		if inside, ok := strings.CutPrefix(part, rootMark); ok {
			return rootMark + "/" + path.Join(".", inside, path.Join(parts[i+1:]...))
		}
	}
	return path.Join(parts...)
}
