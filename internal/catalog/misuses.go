package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"botscent/internal/base/script"
	"botscent/internal/base/suggest"
	"botscent/internal/fix/javascript"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
	"botscent/report"
)

// The problems that a survey can report. Package checks declares them.
const (
	ImportUnresolved report.Code = "import-unresolved"
	ExportMissing    report.Code = "export-missing"
	TransportValue   report.Code = "transport-value"
	Prerendered      report.Code = "no-entry-prerendered"
)

// importMisuses finds the uses of the library that cannot work, whatever the package is built on.
func importMisuses(f *projectscan.Folder) (found []projectscan.Misuse) {
	for _, use := range f.Imports {
		entry := EntryOf(use)
		switch {
		case use.Specifier != "" && !slices.Contains(slices.Concat(specifiers(), f.Library.Entries), use.Specifier):
			found = append(found, noSuchEntry(use))
		case use.IsPython():
			found = append(found, pythonMisuses(f, use)...)
		case !use.Unused: // a compiler drops what is not used
			for _, name := range missingNames(f, use, entry) {
				found = append(found, noSuchExport(use, entry, name))
			}
			found = slices.Concat(found, inspectMisuses(f, use), transportMisuses(f, use, entry))
			if entry.Misuses != nil {
				found = append(found, entry.Misuses(f, use)...)
			}
		}
	}
	return found
}

func misuse(code report.Code, use projectscan.Import, observed string, args ...any) projectscan.Misuse {
	return projectscan.Misuse{Code: code, Location: report.Location{File: use.File, Line: use.Line}, Observed: fmt.Sprintf(observed, args...)}
}

func mayBeType(use projectscan.Import, name string) bool {
	return strings.Contains(path.Ext(use.File), "ts") && name != "" && unicode.IsUpper(rune(name[0]))
}

// entryNames returns those with this prefix, but for the script builds.
func entryNames(prefix string) (names []string) {
	for _, entry := range entries() {
		if strings.HasPrefix(entry.Name, prefix) && !strings.HasSuffix(entry.Name, ".js") && !slices.Contains(names, entry.Name) {
			names = append(names, entry.Name)
		}
	}
	return names
}

// specifiers returns all that the npm package resolves.
func specifiers() []string {
	return slices.Concat([]string{"botscent"}, entryNames("botscent/"), []string{"botscent/botscent.js", "botscent/names.json", "botscent/package.json"})
}

func noSuchEntry(use projectscan.Import) projectscan.Misuse {
	found := misuse(ImportUnresolved, use, "%s imports %s, which does not exist", use.File, use.Specifier)
	switch nearest, isNear := suggest.Nearest(use.Specifier, specifiers()); {
	case strings.HasSuffix(use.Entry, ".js") && use.Bare:
		found.Steps, found.Destructive = []Step{replaceSpecifier(use.File, use.Specifier, autoEntry)}, true
	case isNear && isSlip(use.Specifier, nearest):
		found.Steps, found.Destructive = []Step{replaceSpecifier(use.File, use.Specifier, nearest)}, true
	default:
		found.Steps = manually("import one of %s", suggest.Join(specifiers()))
	}
	return found
}

// isSlip accepts only a longer or shorter spelling of an entry; a near word may mean another thing.
func isSlip(typed, entry string) bool {
	typed = strings.ToLower(typed)
	return strings.Contains(entry, "/") && (strings.HasPrefix(typed, entry) || strings.HasPrefix(entry, typed))
}

// missingNames takes a call of a module as a whole for one of its default export. The installed package outranks the entries.
func missingNames(f *projectscan.Folder, use projectscan.Import, entry Entry) (names []string) {
	for _, name := range use.Names {
		if name == projectscan.Whole {
			if _, calls := callsOf(f, use); len(calls) == 0 || slices.Contains(entry.Exports, "default") {
				continue
			}
			name = "default"
		}
		lacks := entry.Exports != nil && !slices.Contains(entry.Exports, name) || name == "inspect" && !entry.Inspects && entry.Name != ""
		if lacks && !mayBeType(use, name) && !f.InstalledHas(use.Specifier, name) {
			names = append(names, name)
		}
	}
	return names
}

func noSuchExport(use projectscan.Import, entry Entry, name string) projectscan.Misuse {
	found := misuse(ExportMissing, use, "%s takes %s from %s, which has no such export", use.File, name, use.Entry)
	if entry.Exports != nil {
		found.Cause = fmt.Sprintf("%s exports only %s, so the build or the start fails.", entry.Name, strings.Join(entry.Exports, " and "))
	}
	var step Step = Manual(fmt.Sprintf("in %s, take `%s` from %s in place of `%s`", use.File, strings.Join(entry.Exports, "` or `"), use.Entry, name))
	switch {
	case name == "inspect":
		step = Manual(fmt.Sprintf("in %s, take `inspect` from %s", use.File, serverEntry))
	case use.Entry == proxy.NextEntry && (name == "middleware" || name == "default") && proxy.IsFileName(use.File):
		step = replaceName(use.File, use.Entry, name, "proxy", script.Stem(use.File))
	case len(entry.Exports) == 1 && len(use.Names) == 1 && (name == "default" || name == "botscent") && script.IsSource(use.File):
		clause := "in %s, take the named export from %s: put braces around `botscent`, as in `import { botscent }` or `const { botscent } =`"
		if entry.Exports[0] == "default" {
			clause = "in %s, take the default export of %s: write `import botscent`, without braces"
		}
		change := func(s *javascript.Source) ([]byte, error) {
			return s.TakeExport(javascript.Export{Name: entry.Exports[0], Entry: use.Specifier})
		}
		step = editScript(use.File, change, clause, use.File, use.Entry)
	}
	found.Steps, found.Destructive = []Step{step}, true
	return found
}

// transportMisuses is for an adapter whose transport is on for every value but 'never'.
func transportMisuses(f *projectscan.Folder, use projectscan.Import, entry Entry) []projectscan.Misuse {
	if !entry.AlwaysOn || use.Transport != projectscan.TransportMeantOff || !isGivenTransport(f, use) {
		return nil
	}
	found := misuse(TransportValue, use, "%s gives the transport a value that says off, and leaves it on", use.File)
	found.Cause = entry.Name + " turns its transport off for 'never' alone, so this site writes entries that its owner meant it not to."
	found.Steps = manually("in %s, write `transport: 'never'`", use.File)
	return []projectscan.Misuse{found}
}

// isGivenTransport tells the adapter's option from another of that name in the file, such as a logger's.
func isGivenTransport(f *projectscan.Folder, use projectscan.Import) bool {
	m, calls := callsOf(f, use, "withBotscent")
	for _, call := range calls {
		for _, argument := range call.Args.List {
			if value, known := f.Graph.Setting(m, argument.Value).Get("transport").Text("auto"); known && value != "auto" {
				return true
			}
		}
	}
	return false
}

// Correct returns the plan against a misuse.
func Correct(in projectscan.Package, found projectscan.Misuse) Plan {
	p := plan("Correct the import", in, found.Steps...)
	p.Destructive = found.Destructive
	return p
}
