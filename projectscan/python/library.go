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
func Path(value Value, base string) (string, bool) {
	text, isText := Follow(value).(Text)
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
		text, isText := Follow(part).(Text)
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

// textMethod follows those of a string, of pathlib's paths, and of the libraries that came before it.
func textMethod(owner Text, method string, arguments []Value) Value {
	switch method {
	case "resolve", "absolute", "as_posix", "expanduser":
		return owner
	case "joinpath", "path", "child":
		return joinPaths(append([]Value{owner}, arguments...)...)
	case "with_name":
		return joinPaths(append([]Value{parentOf(owner)}, arguments...)...)
	case "split":
		if separator, isText := append(arguments, nil)[0].(Text); isText && len(arguments) == 1 && !strings.Contains(string(owner), projectRoot) {
			parts := &Collection{}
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

// callLibrary follows the functions that settings are made with. Any other that the project does not define gives an Object.
func (s *Scope) callLibrary(name string, arguments *Arguments) Value {
	first := itemOf(arguments, Constant("0"))
	switch name {
	case "builtins.str", "os.fspath", "os.path.abspath", "os.path.realpath", "os.path.normpath", "split_settings.tools.optional":
		return first
	case "pathlib.Path", "pathlib.PurePath", "environ.Path", "os.path.join", "posixpath.join", "os.getcwd", "pathlib.Path.cwd":
		return joinPaths(arguments.Items...)
	case "os.path.dirname":
		return parentOf(first)
	case "builtins.list", "builtins.tuple":
		if list, isList := Follow(first).(*Collection); isList && list.Named == nil {
			return &Collection{Items: list.Items, Open: list.Open, Tuple: name == "builtins.tuple", Start: list.Start}
		}
	case "builtins.dict":
		if len(arguments.Items) == 0 {
			return arguments
		}
	case "sys.path.append", "sys.path.insert":
		for _, argument := range arguments.Items {
			if dir, known := Path(argument, s.program.dir); known {
				s.program.AddRoot(dir)
			}
		}
	case "split_settings.tools.include":
		s.includeFiles(arguments.Items)
	default:
		return s.program.newObject(name, arguments)
	}
	return nil
}

// includeFiles takes the names of each file that matches a pattern beside this one.
func (s *Scope) includeFiles(patterns []Value) {
	for _, value := range patterns {
		pattern, known := Path(value, path.Dir(s.File))
		for _, file := range s.program.Sources() {
			if matches, _ := path.Match(pattern, file); known && matches && file != s.File {
				s.include(s.program.Run(file))
			}
		}
	}
}
