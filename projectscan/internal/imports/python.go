package imports

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"botscent/internal/base/pycode"
)

// pythonFile is a module without the blocks that only a type checker reads.
type pythonFile []*pycode.Statement

func (f *finder) python(text string) {
	module, _ := pycode.Parse(text) // a file for a later Python still imports what it imports
	file := running(module)
	configures := isConfiguration(f.file) || strings.Contains(text, "MIDDLEWARE")
	var locals []string
	for _, statement := range file {
		for _, taken := range statement.Imports() {
			if use, isOurs := file.useOf(taken); isOurs {
				f.addPython(use, statement.Line())
				locals = append(locals, taken.Local())
			}
		}
		f.pythonStrings(statement, configures)
	}
	transport := file.transport(locals)
	for i := range f.uses {
		f.uses[i].Transport = transport
	}
}

func running(block []*pycode.Statement) (file pythonFile) {
	for _, statement := range block {
		if !statement.OnlyForTypes() {
			file = append(append(file, statement), running(statement.Body)...)
		}
	}
	return file
}

// addPython makes one use of the names that a statement takes from one module.
func (f *finder) addPython(use Use, line int) {
	use.File, use.Line = f.file, line
	if last := len(f.uses) - 1; last >= 0 && f.uses[last].Line == line && f.uses[last].Entry == use.Entry {
		f.uses[last].Names, f.uses[last].Unused = append(f.uses[last].Names, use.Names...), f.uses[last].Unused && use.Unused
	} else if use.Entry != "" {
		f.uses = append(f.uses, use)
	}
}

func (file pythonFile) useOf(taken pycode.Import) (Use, bool) {
	use := Use{Entry: pythonEntry(taken.Module), Names: []string{taken.Name}}
	if use.Entry == "" || taken.Name == Whole {
		return use, use.Entry != ""
	}
	written := taken.Local()
	if taken.Name == "" && taken.Alias == "" {
		written = taken.Module
	}
	members, mentioned := file.membersOf(written)
	use.Unused = !mentioned
	switch isClass := func(name string) bool { return unicode.IsUpper(rune(name[0])) }; {
	case taken.Name == "":
		use.Names = members
	case use.Entry == Library && !isClass(taken.Name) && slices.ContainsFunc(members, isClass): // one of its modules
		use.Entry, use.Names = Library+"."+taken.Name, members
	}
	return use, true
}

// membersOf returns the attributes that the code takes of a dotted name, and whether it has that name at all.
func (file pythonFile) membersOf(dotted string) (members []string, mentioned bool) {
	spaced := " " + strings.ReplaceAll(dotted, ".", " . ") + " "
	for _, statement := range file {
		if statement.Imports() != nil {
			continue
		}
		parts := strings.Split(" "+statement.Code()+" ", spaced)
		for i := 1; i < len(parts); i++ {
			mentioned = mentioned || !strings.HasSuffix(parts[i-1], ".")
			if words := strings.Fields(parts[i]); len(words) > 1 && words[0] == "." && !strings.HasSuffix(parts[i-1], ".") && !slices.Contains(members, words[1]) {
				members = append(members, words[1])
			}
		}
		mentioned = mentioned || statement.Keyword() == "__all__" && strings.Contains(statement.Code(), dotted)
	}
	return members, mentioned
}

// pythonStrings reads the strings that name a module or a class, and those that hold a page.
func (f *finder) pythonStrings(statement *pycode.Statement, configures bool) {
	for i, token := range statement.Tokens {
		switch content, _ := token.Content(); {
		case !strings.Contains(content, Library):
		case i > 1 && statement.Tokens[i-1].Text == "(" && slices.Contains([]string{"import_module", "import_string", "__import__"}, statement.Tokens[i-2].Text):
			f.add(pythonEntry(content), token.Line)
		case configures && dottedEntry(content) != "":
			f.addPython(Use{Entry: dottedEntry(content), Names: []string{content[strings.LastIndexAny(content, ".:")+1:]}}, token.Line)
		case strings.Contains(content, "<script") && strings.Contains(content, "head>"):
			f.markup(content, token.Line, false)
		}
	}
}

func (file pythonFile) transport(locals []string) (found Transport) {
	for _, statement := range file {
		value := statement.ArgumentFor("transport", locals)
		if assignment, assigns := statement.Assignment(); assigns && statement.Keyword() == "BOTSCENT_TRANSPORT" {
			value = assignment.Value
		}
		if value != nil {
			found = cmp.Or(map[string]Transport{"True": TransportAlways, "False": TransportNever, "None": TransportNever}[value.Dotted()], TransportComputed)
			if value.Kind == pycode.String { // Python asks only whether it is empty
				found = map[bool]Transport{true: TransportAlways, false: TransportNever}[value.Text != ""]
			}
		}
	}
	return found
}

// pythonEntry returns "botscent" or "botscent.module" for a dotted name inside the package.
func pythonEntry(name string) string {
	parts := strings.Split(name, ".")
	if parts[0] != Library || strings.ContainsFunc(name, func(r rune) bool { return r != '_' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return ""
	}
	return strings.Join(parts[:min(2, len(parts))], ".")
}

// dottedEntry accepts the path of a class, as in a list of middleware, and not a logger's name.
func dottedEntry(value string) string {
	value = strings.Replace(value, ":", ".", 1)
	parts := strings.Split(value, ".")
	if pythonEntry(value) == "" || !strings.ContainsFunc(parts[len(parts)-1], unicode.IsUpper) || len(parts) == 2 && !strings.HasSuffix(value, "Middleware") {
		return ""
	}
	return pythonEntry(strings.Join(parts[:len(parts)-1], "."))
}
