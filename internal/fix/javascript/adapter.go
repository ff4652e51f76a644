package javascript

import (
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

var (
	errManyPlaces = errors.New("does not make its application in one place")
	declaring     = []string{"const", "let", "var"}
	// making are the links of a chain before which there is no application yet.
	making = []string{"default", "createApp", "then"}
)

// UseAdapter makes the adapter the first thing that the application in the variable app is given to use.
func (s *Source) UseAdapter(app string, adapter Export) ([]byte, error) {
	declared := s.givenValue(app)
	if len(declared) != 1 {
		return nil, errManyPlaces
	}
	name := s.need(adapter)
	use, start := ".use("+name+"())", declared[0]
	end := s.statementEnd(start)
	if link, isChain := s.firstLink(start, end); isChain { // whose routes must come second
		return s.usedOnce(name, s.chain(link-1, use))
	}
	// A later variable of one declaration is indented further than the statement.
	first := start
	for s.word(start-1) == "," && first > 0 && (!slices.Contains(declaring, s.word(first)) || s.statementEnd(first) != end) {
		first--
	}
	change := s.after(end, s.indentAt(s.code[first].Start)+s.style.statement(app+use))
	return s.added(1, func(m *script.Module) bool { return usesOnce(m, name) && followsValue(m, app, name) }, change)
}

// followsValue reports whether the use of the adapter is the very next statement after one that gives app a value.
func followsValue(m *script.Module, app, adapter string) bool {
	for node := range script.Nodes(m.AST) {
		var statements []js.IStmt
		switch list := node.(type) {
		case *js.BlockStmt:
			statements = list.List
		case *js.CaseClause:
			statements = list.List
		}
		at := slices.IndexFunc(statements, func(statement js.IStmt) bool {
			expression, ok := statement.(*js.ExprStmt)
			return ok && isUse(expression.Value, adapter)
		})
		if at > 0 {
			_, isConditional := statements[at-1].(*js.IfStmt)
			return !isConditional && strings.Contains(script.Code(statements[at-1]), app+" = ")
		}
	}
	return false
}

// firstLink returns the dot at which a variable's value goes on with a method of the application.
func (s *Source) firstLink(start, end int) (link int, ok bool) {
	for i := start; i < end; i = s.skip(i) + 1 {
		afterCall := s.word(i-1) == ")"
		if s.word(i) == "," && (afterCall || s.word(i+2) == "=") { // the next variable, and no type's argument
			break
		}
		if s.word(i) == "." && afterCall && s.word(i-4) != "require" && !slices.Contains(making, s.word(i+1)) && !s.onlySetsBase(start, i, end) {
			return i, true
		}
	}
	return 0, false
}

// ChainAdapter is for an application that no variable holds: the adapter is chained onto the file's one call of maker.
func (s *Source) ChainAdapter(maker string, adapter Export) ([]byte, error) {
	var ends []int
	for _, at := range s.find(maker) {
		open := at + 1
		if s.word(open) == "<" && s.word(at-1) == "new" { // its types
			open = s.next(open, "(")
		}
		if s.word(open) == "(" {
			ends = append(ends, s.skip(open))
		}
	}
	if len(ends) != 1 {
		return nil, errManyPlaces
	}
	name := s.need(adapter)
	return s.usedOnce(name, s.chain(ends[0], ".use("+name+"())"))
}

// UseAdapterInOption gives the file's one bare call of maker an option, whose function has the application use the adapter.
func (s *Source) UseAdapterInOption(maker, option string, adapter Export) ([]byte, error) {
	calls := s.find(maker, "(", ")")
	if len(calls) != 1 {
		return nil, errManyPlaces
	}
	name := s.need(adapter)
	options := "{ " + option + ": (app) => { app.use(" + name + "()) } }"
	return s.usedOnce(name, textfile.Insert(s.code[calls[0]+1].End(), options))
}

// onlySetsBase recognises `new Subclass().basePath(…)`. It has no route yet, and use() would give it the type of its base class.
func (s *Source) onlySetsBase(start, link, end int) bool {
	return s.reads(link, ".", "basePath", "(") && s.word(s.skip(link+2)+1) != "." &&
		!slices.ContainsFunc(s.find("new", "Hono"), func(at int) bool { return at > start && at < end })
}

// chain adds a link after the call that token i closes, on a line of its own if the next link has one.
func (s *Source) chain(i int, link string) splice {
	if s.word(i+1) == "." && s.code[i+1].StartsLine {
		next := s.code[i+1].Start
		return textfile.Insert(next, link+s.style.newline()+s.indentAt(next))
	}
	return textfile.Insert(s.code[i].End(), link)
}

// usedOnce makes an edit after which the file has one use(name()).
func (s *Source) usedOnce(name string, change splice) ([]byte, error) {
	return s.added(1, func(m *script.Module) bool { return usesOnce(m, name) }, change)
}

func usesOnce(m *script.Module, adapter string) bool {
	return count(m.AST, func(node js.INode) bool { return isUse(node, adapter) }) == 1
}

func isUse(node js.INode, adapter string) bool {
	_, method, arguments := script.MethodCall(node)
	return string(method) == "use" && len(arguments) == 1 && isCallOf(arguments[0].Value, adapter)
}

// givenValue returns the first token of each statement that gives a value to a variable, or to a member such as this.app.
func (s *Source) givenValue(name string) (starts []int) {
	words := strings.Split(strings.ReplaceAll(name, ".", " . "), " ")
	for _, at := range s.find(words...) {
		after := at + len(words)
		if isDeclared := slices.Contains(declaring, s.word(at-1)); isDeclared {
			after = min(s.next(after, "="), s.statementEnd(at)) // past its type
			at--
		} else if !s.code[at].StartsLine && s.word(at-1) != "," || s.word(after+1) == "undefined" || s.isInClassBody(at) {
			continue
		}
		if s.word(after) == "=" && s.word(after+1) != "null" {
			starts = append(starts, at)
		}
	}
	return starts
}

// isInClassBody tells a class's field from a variable of the same name.
func (s *Source) isInClassBody(at int) bool {
	return slices.ContainsFunc(s.find("class"), func(class int) bool { return s.next(class, "{") == s.opener(at) })
}
