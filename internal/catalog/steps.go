package catalog

import (
	"fmt"
	"path"
	"strings"
)

// File is the one file that a step writes, by its path in the project.
type File string

// Files implements Step.
func (f File) Files() []string { return []string{string(f)} }

// Manual is a step that only a person can take.
type Manual string

// Create makes a file. Its lines have single quotes, semicolons and two spaces of indentation.
type Create struct {
	File
	Lines []string
}

// AddImport imports an entry for its effect.
type AddImport struct {
	File
	Entry string
}

// ImportWrapper imports withBotscent.
type ImportWrapper struct {
	File
	Entry string
}

// AddModule lists botscent/nuxt in a Nuxt config.
type AddModule struct{ File }

// AddIntegration lists botscent/astro in an Astro config.
type AddIntegration struct{ File }

// Render puts <Botscent /> into a root layout's body or, with Beside, next to what pages/_app returns.
type Render struct {
	File
	Beside bool
}

// UseAdapter gives an Express or Hono application the adapter before anything else.
type UseAdapter struct {
	File
	App, Entry string
}

// AddScriptTag makes a page load the script build from Source.
type AddScriptTag struct {
	File
	Source string
}

// CopyScript copies the script build of that name from the installed package.
type CopyScript struct{ File }

// Move renames a file.
type Move struct{ From, To string }

// Remove deletes a file.
type Remove struct{ File }

// RenameExport exports under To what is exported under From.
type RenameExport struct {
	File
	From, To string
}

// TakeProxy replaces Name, which botscent/next does not export, by its proxy. A proxy's file exports that as Role.
type TakeProxy struct {
	File
	Name, Role string
}

// CorrectEntry replaces the specifier of an import.
type CorrectEntry struct {
	File
	From, To string
}

func say(format string, args ...any) (string, []string) { return fmt.Sprintf(format, args...), nil }

// Words implements Step.
func (s Manual) Words() (string, []string) { return string(s), nil }

// Words implements Step.
func (s Create) Words() (string, []string) {
	lines := strings.Split(strings.ReplaceAll(strings.Join(s.Lines, "\n"), ";", ""), "\n")
	if len(lines) == 1 {
		return say("create %s with the line `%s`", s.File, lines[0])
	}
	return "create " + string(s.File) + " with the lines below", append([]string{"// " + string(s.File)}, lines...)
}

// Words implements Step.
func (s AddImport) Words() (string, []string) { return say("add `import '%s'` to %s", s.Entry, s.File) }

// Words implements Step.
func (s ImportWrapper) Words() (string, []string) {
	return say("add `import { withBotscent } from '%s'` to %s", s.Entry, s.File)
}

// Words implements Step.
func (s AddModule) Words() (string, []string) {
	return say("add 'botscent/nuxt' to modules in %s", s.File)
}

// Words implements Step.
func (s AddIntegration) Words() (string, []string) {
	return say("add `import botscent from 'botscent/astro'` to %s, and botscent() to its integrations", s.File)
}

// Words implements Step.
func (s Render) Words() (string, []string) {
	where := "inside its <body>"
	if s.Beside {
		where = "beside all that it returns, in a fragment"
	}
	return say("add `import { Botscent } from 'botscent/react'` to %s, and render <Botscent /> %s", s.File, where)
}

// Words implements Step.
func (s UseAdapter) Words() (string, []string) {
	return say("call `%s.use(botscent())`, with { botscent } from %s, in %s before its routes and static files", s.App, s.Entry, s.File)
}

// Words implements Step.
func (s AddScriptTag) Words() (string, []string) {
	return say(`add <script defer src="%s"></script> to the head of %s`, s.Source, s.File)
}

// Words implements Step.
func (s CopyScript) Words() (string, []string) {
	return say("copy node_modules/botscent/dist/%s to %s", path.Base(string(s.File)), s.File)
}

// Words implements Step.
func (s Move) Words() (string, []string) {
	if path.Dir(s.From) != path.Dir(s.To) {
		return say("move %s to %s, and correct any relative imports in it", s.From, s.To)
	}
	return say("move %s to %s", s.From, s.To)
}

// Words implements Step.
func (s Remove) Words() (string, []string) { return say("delete %s", s.File) }

// Words implements Step.
func (s RenameExport) Words() (string, []string) {
	return say("make %s export its handler as %s, not as %s", s.File, s.To, s.From)
}

// Words implements Step.
func (s TakeProxy) Words() (string, []string) {
	return say("in %s, take `%s` from botscent/next in place of `%s`", s.File, strings.TrimSuffix("proxy as "+s.Role, " as proxy"), s.Name)
}

// Words implements Step.
func (s CorrectEntry) Words() (string, []string) {
	return say("in %s, write %s in place of %s", s.File, s.To, s.From)
}

// Files implements Step.
func (Manual) Files() []string { return nil }

// Files implements Step.
func (s Move) Files() []string { return []string{s.From, s.To} }
