package projectscan

import (
	"maps"
	"path"
	"slices"
	"strings"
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
	for _, line := range f.startScripts() {
		found := Command{Cwd: f.Dir}
		for _, words := range commandsIn(line) {
			if len(words) == 2 && words[0] == "cd" {
				found.Cwd = path.Join(found.Cwd, words[1])
			}
			at := slices.IndexFunc(words, func(word string) bool { return slices.Contains(program.Names, path.Base(word)) })
			if at < 0 || words[0] == "cd" {
				continue
			}
			found.words = words[at+1:]
			if operand, serves := program.operandIn(found.words, f, found.Cwd); serves {
				found.Dir = path.Join(found.Cwd, operand)
				found.Unknown = strings.ContainsAny(found.Dir, "$%`") || strings.HasPrefix(found.Dir, "..")
				other := f.scan.byDir[found.Dir]
				found.elsewhere = other != nil && other != f && slices.ContainsFunc(f.scan.frameworksOf(other), f.Uses)
				return found
			}
		}
	}
	return Command{Cwd: f.Dir, Dir: f.Dir}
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
	case slices.Contains(p.Commands, operands[0]):
		operand = append(operands, "")[1]
		if !f.HasDir(path.Join(cwd, operand)) && !strings.ContainsAny(operand, "$%`") && !strings.HasPrefix(operand, "..") {
			operand = ""
		}
		return operand, true
	default:
		return operands[0], f.HasDir(path.Join(cwd, operands[0]))
	}
}

// startScripts puts dev, start and build before their variants, such as dev:web.
func (f *Folder) startScripts() (lines []string) {
	purposes := []string{"dev", "start", "build", "serve"}
	for _, name := range purposes {
		lines = append(lines, f.Scripts[name])
	}
	for _, purpose := range purposes {
		for _, name := range slices.Sorted(maps.Keys(f.Scripts)) {
			if words := strings.FieldsFunc(name, func(r rune) bool { return r == ':' || r == '-' }); len(words) > 1 && slices.Contains(words, purpose) && !slices.Contains(words, "docs") {
				lines = append(lines, f.Scripts[name])
			}
		}
	}
	return lines
}

// StartWords returns the words of the scripts that start or build the site, and then the package's main file.
func (f *Folder) StartWords() (words []string) {
	for _, line := range f.startScripts() {
		words = append(words, slices.Concat(commandsIn(line)...)...)
	}
	return append(words, f.main)
}

// commandsIn splits a script into its commands. Quotes end one too, since programs such as concurrently run what is in them.
func commandsIn(line string) (commands [][]string) {
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("&|;>()", r) }) {
		if strings.Contains(command, "concurrently") {
			command = strings.NewReplacer(`"`, "\n", "'", "\n").Replace(command)
		}
		for part := range strings.Lines(strings.NewReplacer(`"`, "", "'", "").Replace(command)) {
			commands = append(commands, strings.Fields(part))
		}
	}
	return commands
}
