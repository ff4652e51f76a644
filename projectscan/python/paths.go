package python

import (
	"path"
	"slices"
	"strings"
)

// projectRoot stands for the project's absolute path. No other path has its character.
const projectRoot = "/\x00"

var pathConstants = map[string]Text{"os.pardir": "..", "os.path.pardir": "..", "os.sep": "/", "os.path.sep": "/", "os.curdir": "."}

// Path returns the place in the project that a value names, if it is known and inside. A relative one starts at base.
func (p *Program) Path(value Value, base string) (string, bool) {
	text, isText := p.Follow(value).(Text)
	name := path.Clean(strings.ReplaceAll(string(text), `\`, "/"))
	if inside, isInside := strings.CutPrefix(name+"/", projectRoot+"/"); isInside {
		name, base = inside, "."
	}
	joined := path.Join(base, name)
	return joined, isText && !path.IsAbs(name) && !strings.ContainsAny(name, "\x00:") && !strings.HasPrefix(joined+"/", "../")
}

func joinPaths(parts ...Value) Value {
	joined := "."
	for _, part := range parts {
		text, isText := part.(Text)
		if !isText || len(joined) > maxText {
			return nil
		}
		if path.IsAbs(string(text)) {
			joined = ""
		}
		joined = path.Join(joined, string(text))
	}
	return Text(joined)
}

func parentOf(value Value) Value { return joinPaths(value, Text("..")) }

func pathAttribute(owner Text, name string) Value {
	if name == "parent" {
		return parentOf(owner)
	}
	return nil
}

// pathMethod follows those of a string, of pathlib's paths, and of the libraries that came before it.
func pathMethod(owner Text, method string, arguments []Value) Value {
	switch method {
	case "resolve", "absolute", "as_posix", "expanduser":
		return owner
	case "joinpath", "path", "child":
		return joinPaths(append([]Value{owner}, arguments...)...)
	case "with_name":
		return joinPaths(append([]Value{parentOf(owner)}, arguments...)...)
	case "split":
		if separator, isText := append(arguments, nil)[0].(Text); isText && len(arguments) == 1 && !strings.Contains(string(owner), projectRoot) {
			parts := &List{}
			for part := range strings.SplitSeq(string(owner), string(separator)) {
				parts.Items = append(parts.Items, Text(part))
			}
			return parts
		}
	case "replace":
		if slices.Equal(arguments, []Value{Text(`\`), Text("/")}) {
			return owner
		}
	}
	return nil
}

// standard follows the functions that settings are made with, and reports whether name is one.
func standard(name string, arguments []Value) (Value, bool) {
	var first Value
	if len(arguments) > 0 {
		first = arguments[0]
	}
	switch name {
	case "builtins.str", "os.fspath", "os.path.abspath", "os.path.realpath", "os.path.normpath":
		return first, true
	case "pathlib.Path", "pathlib.PurePath", "environ.Path", "os.path.join", "posixpath.join", "os.getcwd", "pathlib.Path.cwd":
		return joinPaths(arguments...), true
	case "os.path.dirname":
		return parentOf(first), true
	case "builtins.list", "builtins.tuple":
		if list, isList := first.(*List); isList {
			return &List{list.Items, list.Open, name == "builtins.tuple", list.Starts}, true
		}
		return nil, true
	}
	return nil, false
}

func isStandard(name string) bool {
	_, is := standard(name, nil)
	return is
}
