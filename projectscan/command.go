package projectscan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/lazy"
)

// Program is a framework's command line.
type Program struct {
	// Names are those of the executable. Commands may follow it, as dev does.
	Names, Commands []string
	// Switches are the flags that take no value.
	Switches []string
}

// Command is how the package's scripts run a Program.
type Command struct {
	// Cwd is where it runs, and Dir the folder that its operand names, or else the same.
	Cwd, Dir string
	// Unknown says that a variable of the shell decides them.
	Unknown bool
	// elsewhere says that Dir is a package of its own, which has the framework too.
	elsewhere bool
	words     []string
}

// Flag returns the value of the flag of these names, or "".
func (c Command) Flag(names ...string) string {
	for i, word := range c.words {
		switch name, value, joined := strings.Cut(word, "="); {
		case !slices.Contains(names, name):
		case joined:
			return value
		case i+1 < len(c.words):
			return c.words[i+1]
		}
	}
	return ""
}

// Command reads the first of the scripts that start or build the site which runs the program.
func (f *Folder) Command(program Program) Command {
	for _, found := range f.startCommands() {
		at := slices.IndexFunc(found.words, func(word string) bool { return slices.Contains(program.Names, path.Base(word)) })
		if at < 0 || !isUnknown(found.Cwd) && (!f.HasDir(found.Cwd) || f.IsGenerated(found.Cwd)) {
			continue
		}
		found.words = found.words[at+1:]
		if operand, serves := program.operandIn(found.words, f, found.Cwd); serves {
			found.Dir = path.Join(found.Cwd, operand)
			other := f.scan.byDir[found.Dir]
			found.Unknown, found.elsewhere = isUnknown(found.Dir), other != nil && other != f && slices.ContainsFunc(f.scan.frameworksOf(other), f.Uses)
			return found
		}
	}
	return Command{Cwd: f.Dir, Dir: f.Dir}
}

func isUnknown(dir string) bool {
	return strings.ContainsAny(dir, "$%`") || strings.HasPrefix(dir, "..")
}

// operandIn reports false for another command of the program, such as its linter.
func (p Program) operandIn(words []string, f *Folder, cwd string) (operand string, serves bool) {
	var operands []string
	for i, word := range words {
		isValue := i > 0 && strings.HasPrefix(words[i-1], "-") && !strings.Contains(words[i-1], "=") && !slices.Contains(p.Switches, words[i-1])
		if !strings.HasPrefix(word, "-") && !isValue {
			operands = append(operands, word)
		}
	}
	switch {
	case len(operands) == 0:
		return "", true
	case !slices.Contains(p.Commands, operands[0]):
		return operands[0], f.HasDir(path.Join(cwd, operands[0]))
	case len(operands) > 1 && (isUnknown(operands[1]) || f.HasDir(path.Join(cwd, operands[1]))):
		return operands[1], true
	default:
		return "", true
	}
}

// StartPaths takes each word of the scripts that start or build the site for a path, and adds the package's main file.
func (f *Folder) StartPaths() (paths []string) {
	for _, command := range f.startCommands() {
		for _, word := range command.words {
			paths = append(paths, path.Join(command.Cwd, word))
		}
	}
	return append(paths, f.Path(f.packageJSON.Main))
}

// startCommands puts those of dev, start and build before those of their variants, such as dev:web.
func (f *Folder) startCommands() (commands []Command) {
	purposes := []string{"dev", "start", "build", "serve"}
	names, all := slices.Clone(purposes), slices.Sorted(maps.Keys(f.Scripts))
	for _, purpose := range purposes {
		for _, name := range all {
			if words := strings.FieldsFunc(name, func(r rune) bool { return r == ':' || r == '-' }); len(words) > 1 && slices.Contains(words, purpose) && !slices.Contains(words, "docs") {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		commands = append(commands, commandsIn(f.Scripts[name], f.Dir)...)
	}
	return commands
}

// shellToken matches a word with its quotes, a redirection, or what ends a command.
var shellToken = lazy.Regexp(`(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s&|;()<>])+|[<>]&?|&>|&&|[&|;()\n]`)

// commandsIn splits a script, which may be for sh or for cmd.exe, and follows its cd. A quoted word is also
// read as a script of its own, since programs such as concurrently run it.
func commandsIn(script, cwd string) (commands []Command) {
	var words []string
	// A cd ends with its parentheses, and with a list that goes to the background.
	outer := []string{cwd}
	for _, token := range append(shellToken().FindAllString(script, -1), ";") {
		if !slices.Contains([]string{"&&", "&", "|", ";", "\n", "(", ")", ">", ">&", "&>", "<"}, token) {
			word := unquote(token)
			if words = append(words, word); word != token {
				commands = append(commands, commandsIn(word, cwd)...)
			}
			continue
		}
		moves := len(words) == 2 && words[0] == "cd"
		if moves {
			cwd = path.Join(cwd, words[1])
		} else if words != nil {
			commands = append(commands, Command{Cwd: cwd, words: words})
		}
		switch words = nil; {
		case token == "(":
			outer = append(outer, cwd)
		case token == ")" && len(outer) > 1:
			cwd, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case token == "&" && !moves: // cmd.exe takes `cd site & next dev` in turn
			cwd = outer[len(outer)-1]
		}
	}
	return commands
}

var unquote = strings.NewReplacer(`\"`, "", `"`, "", "'", "").Replace
