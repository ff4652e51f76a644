package modules

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"reflect"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

const maxShapeDepth = 20_000

// Shape identifies a value by its code and by the code of all that it uses. Layout,
// comments, types, quotes and the names of variables and functions play no part, nor
// whether a piece is written in place or given a name.
type Shape struct {
	digest   [sha256.Size]byte
	complete bool
	// Packages holds every package that the value uses.
	Packages map[string]bool
}

// Equal reports whether two values are provably the same code.
func (s Shape) Equal(other Shape) bool {
	return s.complete && other.complete && s.digest == other.digest
}

// ShapeInFile takes what v uses from other files on trust, by file and name.
func (g *Graph) ShapeInFile(v Value) Shape { return shapeOf(resolver{g, false}, v) }

// ShapeAcrossFiles reads what v uses from other files, and so survives a move between them.
func (g *Graph) ShapeAcrossFiles(v Value) Shape { return shapeOf(resolver{g, true}, v) }

func shapeOf(r resolver, v Value) Shape {
	s := shaper{resolver: r, digest: sha256.New(), seen: map[js.INode]int{}}
	s.shape = Shape{complete: true, Packages: map[string]bool{}}
	s.value(v)
	s.digest.Sum(s.shape.digest[:0])
	return s.shape
}

type shaper struct {
	resolver
	shape   Shape
	digest  hash.Hash
	written int
	seen    map[js.INode]int // where each variable and definition first appeared
	depth   int
}

func (s *shaper) write(words ...string) {
	for _, word := range words {
		fmt.Fprintf(s.digest, "%d:%s", len(word), word)
		s.written++
	}
}

// repeats writes a reference if node has appeared before.
func (s *shaper) repeats(node js.INode) bool {
	at, ok := s.seen[node]
	if ok {
		s.write("again", fmt.Sprint(at))
	} else {
		s.seen[node] = s.written
	}
	return ok
}

func (s *shaper) value(v Value) {
	switch variable, isVariable := v.Expr.(*js.Var); {
	case v.Package != "":
		s.shape.Packages[v.Package] = true
		s.write("package", v.Package)
	case v.Expr == nil:
		s.write("module", v.Module.Path)
	case isVariable:
		s.variable(v, script.Declaration(variable))
	case v.variable == nil && v.Name == "":
		s.node(v.Module, v.Expr)
	case !s.repeats(v.Expr):
		s.node(v.Module, v.Expr)
		s.effects(v)
	}
	for _, name := range v.Path {
		s.write("member", name)
	}
}

func (s *shaper) variable(v Value, variable *js.Var) {
	switch {
	case variable.Decl == js.NoDecl:
		s.write("global", string(variable.Data))
	case s.repeats(variable):
	case v.variable == nil:
		s.write("local")
	default:
		s.write("variable")
		s.write(v.variable.Path...)
		s.node(v.Module, v.variable.Pattern)
		s.field(v.Module, reflect.ValueOf(&v.variable.Expr).Elem())
		s.field(v.Module, reflect.ValueOf(v.variable.Assignments))
		s.effects(v)
	}
}

func (s *shaper) effects(v Value) {
	if v.variable == nil {
		return
	}
	for _, statement := range v.variable.Effects {
		if !s.repeats(statement) {
			s.node(v.Module, statement)
		}
	}
}

// node writes the spellings that mean the same in one way, and any other node by its fields.
func (s *shaper) node(m *script.Module, node js.INode) {
	if text, ok := script.String(node); ok {
		s.write("string", text)
		return
	}
	switch n := node.(type) {
	case nil:
		s.write("nothing")
	case *js.FuncDecl:
		if n.Name != nil {
			s.seen[script.Declaration(n.Name)] = s.written
		}
		s.function(m, n.Async, n.Generator, n.Params, n.Body)
	case *js.MethodDecl:
		if s.depth > 0 { // only a handler is the same as a method and as a function
			s.fields(m, reflect.ValueOf(*n))
			return
		}
		s.function(m, n.Async, n.Generator, n.Params, n.Body)
	case *js.ArrowFunc:
		s.function(m, n.Async, false, n.Params, n.Body)
	case *js.BlockStmt:
		if len(n.List) == 1 {
			s.field(m, reflect.ValueOf(n.List).Index(0))
		} else {
			s.field(m, reflect.ValueOf(n.List))
		}
	default:
		s.fields(m, reflect.Indirect(reflect.ValueOf(node)))
	}
}

func (s *shaper) function(m *script.Module, async, generator bool, params js.Params, body js.BlockStmt) {
	s.write("function", fmt.Sprint(async, generator))
	s.fields(m, reflect.ValueOf(params))
	s.field(m, reflect.ValueOf(body.List))
}

// fields uses reflection so that no kind of node, and no field of one, can be overlooked.
func (s *shaper) fields(m *script.Module, node reflect.Value) {
	s.write(node.Type().Name())
	for i := range node.NumField() {
		s.field(m, node.Field(i))
	}
}

func (s *shaper) field(m *script.Module, field reflect.Value) {
	s.depth++
	defer func() { s.depth-- }()
	if s.depth > maxShapeDepth || s.ctx.Err() != nil {
		s.shape.complete = false
		return
	}
	if kind := field.Kind(); (kind == reflect.Interface || kind == reflect.Pointer) && field.IsNil() {
		s.write("nothing")
		return
	}
	switch content := field.Interface().(type) {
	case js.Scope, *js.Scope, js.OpPrec:
	case []byte:
		s.write(string(content))
	case js.PropertyName:
		s.write("key", script.Unquote(content.Literal.Data))
		s.field(m, reflect.ValueOf(&content.Computed).Elem())
	case *js.PropertyName:
		s.field(m, field.Elem())
	case js.IExpr:
		s.steps = maxSteps
		value := s.resolve(m, content)
		s.shape.complete = s.shape.complete && s.steps >= 0
		s.value(value)
	case js.IStmt:
		s.node(m, content)
	default:
		s.container(m, field)
	}
}

func (s *shaper) container(m *script.Module, field reflect.Value) {
	switch field.Kind() {
	case reflect.Interface, reflect.Pointer:
		s.field(m, field.Elem())
	case reflect.Struct:
		s.fields(m, field)
	case reflect.Slice:
		s.write("list", fmt.Sprint(field.Len()))
		for i := range field.Len() {
			s.field(m, field.Index(i))
		}
	default:
		s.write(fmt.Sprint(field.Interface()))
	}
}
