package catalog

import (
	"fmt"
	"path"
	"strings"

	"botscent/internal/base/htmltemplate"
	"botscent/internal/fix/javascript"
	"botscent/internal/fix/markup"
	"botscent/projectscan"
	"botscent/report"
)

// Step is one thing to do.
type Step = projectscan.Step

// File is the one file that a step writes, by its path in the project.
type File string

// Files implements Step.
func (f File) Files() []string { return []string{string(f)} }

// advice gives a clause the lines that go into the file.
func (f File) advice(clause string, lines []string) report.Advice {
	return report.Advice{Text: clause, Blocks: []report.CodeBlock{{File: string(f), Lines: lines}}}
}

func say(format string, args ...any) report.Advice {
	return report.Advice{Text: fmt.Sprintf(format, args...)}
}

// Manual is a step that only a person can take.
type Manual string

// Advice implements Step.
func (s Manual) Advice() report.Advice { return report.Advice{Text: string(s)} }

// Files implements Step.
func (Manual) Files() []string { return nil }

func manually(format string, args ...any) []Step { return []Step{Manual(fmt.Sprintf(format, args...))} }

// Refusal is an edit that would be made if the project could be read well enough. File is what could not be.
type Refusal struct {
	File
	Reason  string
	Instead Manual
}

// Advice implements Step.
func (s Refusal) Advice() report.Advice { return s.Instead.Advice() }

func unreadable(file, setting string, instead Manual) []Step {
	return []Step{Refusal{File(file), fmt.Sprintf("%s decides where the edit goes, and only running %s would show it", setting, file), instead}}
}

// unknownFolder is for a framework whose scripts name its folder by a variable of the shell.
func unknownFolder(f *projectscan.Folder, program string, instead Manual) []Step {
	return unreadable(f.Path("package.json"), "The folder that the scripts give to "+program, instead)
}

// Create makes a file of JavaScript. Its lines have single quotes, semicolons and two spaces of indentation.
type Create struct {
	File
	Lines []string
}

// Advice implements Step.
func (s Create) Advice() report.Advice {
	lines := strings.Split(strings.ReplaceAll(strings.Join(s.Lines, "\n"), ";", ""), "\n")
	if len(lines) == 1 {
		return say("create %s with the line `%s`", s.File, lines[0])
	}
	return s.advice("create "+string(s.File)+" with the lines below", lines)
}

// Edit changes a file's bytes. Clause says how. An error is worded to follow the file's name.
type Edit struct {
	File
	Clause string
	Change func(content []byte) ([]byte, error)
}

// Advice implements Step.
func (s Edit) Advice() report.Advice { return report.Advice{Text: s.Clause} }

// EditScript is an Edit of JavaScript or TypeScript, which follows the style of its package.
type EditScript struct {
	File
	Clause string
	Change func(*javascript.Source) ([]byte, error)
}

// Advice implements Step.
func (s EditScript) Advice() report.Advice { return report.Advice{Text: s.Clause} }

// CopyScript copies the script build of that name from the npm package.
type CopyScript struct{ File }

// Advice implements Step.
func (s CopyScript) Advice() report.Advice {
	return say("copy node_modules/botscent/dist/%s to %s", path.Base(string(s.File)), s.File)
}

// Move renames a file.
type Move struct{ From, To string }

// Advice implements Step.
func (s Move) Advice() report.Advice {
	if path.Dir(s.From) != path.Dir(s.To) {
		return say("move %s to %s, and correct any relative imports in it", s.From, s.To)
	}
	return say("move %s to %s", s.From, s.To)
}

// Files implements Step.
func (s Move) Files() []string { return []string{s.From, s.To} }

// Remove deletes a file.
type Remove struct{ File }

// Advice implements Step.
func (s Remove) Advice() report.Advice { return say("delete %s", s.File) }

func editScript(file string, change func(*javascript.Source) ([]byte, error), clause string, args ...any) Step {
	return EditScript{File: File(file), Clause: fmt.Sprintf(clause, args...), Change: change}
}

// importAuto starts the page half in a module that a browser runs.
func importAuto(file string) Step {
	change := func(s *javascript.Source) ([]byte, error) { return s.AddImport(autoEntry) }
	return editScript(file, change, "add `import '%s'` to %s", autoEntry, file)
}

// importAutoOrCreate is for a hook that the project may not have yet.
func importAutoOrCreate(existing, otherwise string) []Step {
	if existing != "" {
		return []Step{importAuto(existing)}
	}
	return []Step{Create{File(otherwise), []string{"import '" + autoEntry + "';"}}}
}

// addToList lists an entry under a key of the configuration that a file exports.
func addToList(file, key string, item javascript.ListItem) Step {
	change := func(s *javascript.Source) ([]byte, error) { return s.AddToList(key, item) }
	if item.Called {
		return editScript(file, change, "add `import botscent from '%s'` to %s, and botscent() to its %s", item.Entry, file, key)
	}
	return editScript(file, change, "add '%s' to %s in %s", item.Entry, key, file)
}

func renameExport(file, from, to string) Step {
	change := func(s *javascript.Source) ([]byte, error) { return s.RenameExport(from, to) }
	return editScript(file, change, "make %s export its handler as %s, not as %s", file, to, from)
}

func replaceSpecifier(file, from, to string) Step {
	change := func(s *javascript.Source) ([]byte, error) { return s.ReplaceSpecifier(from, to) }
	return editScript(file, change, "in %s, write %s in place of %s", file, to, from)
}

// replaceName takes another export of an entry, which the file knows or passes on as role.
func replaceName(file, entry, from, to, role string) Step {
	change := func(s *javascript.Source) ([]byte, error) { return s.ReplaceImportedName(entry, from, to, role) }
	return editScript(file, change, "in %s, take `%s` from %s in place of `%s`", file, strings.TrimSuffix(to+" as "+role, " as "+to), entry, from)
}

func addScriptTag(f *projectscan.Folder, file, source string) Step {
	text, _ := f.Read(file) // the edit says so if it cannot be read
	return Edit{
		File: File(file), Clause: fmt.Sprintf("add %s to the head of %s", strings.Join(htmltemplate.Read(file, text).Tag(source), ""), file),
		Change: func(page []byte) ([]byte, error) { return markup.AddScriptTag(file, page, source) },
	}
}
