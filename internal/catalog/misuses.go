package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"botscent/internal/base/suggest"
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

// importMisuses finds the imports that name what the library does not have.
func importMisuses(f *projectscan.Folder) (found []projectscan.Misuse) {
	for _, use := range f.Imports {
		entry := EntryOf(use)
		switch {
		case use.Specifier != "" && !slices.Contains(slices.Concat(specifiers(), f.Library.Entries), use.Specifier):
			found = append(found, noSuchEntry(use))
		case use.IsPython():
			found = append(found, pythonMisuses(f, use)...)
		case entry.Exports != nil && !use.Unused: // a compiler drops what is not used
			for _, name := range use.Names {
				if name != projectscan.Whole && !slices.Contains(entry.Exports, name) && !mayBeType(use, name) {
					found = append(found, noSuchExport(use, entry, name))
				}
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
		found.Steps = []Step{Manual("import one of " + suggest.Join(specifiers()))}
	}
	return found
}

// isSlip accepts only a longer or shorter spelling of an entry; a near word may mean another thing.
func isSlip(typed, entry string) bool {
	typed = strings.ToLower(typed)
	return strings.Contains(entry, "/") && (strings.HasPrefix(typed, entry) || strings.HasPrefix(entry, typed))
}

func noSuchExport(use projectscan.Import, entry Entry, name string) projectscan.Misuse {
	found := misuse(ExportMissing, use, "%s takes %s from %s, which has no such export", use.File, name, use.Entry)
	exports := strings.Join(entry.Exports, " and ")
	found.Cause = fmt.Sprintf("%s exports only %s, so the build or the start fails.", entry.Name, exports)
	if use.Entry == proxy.NextEntry && (name == "middleware" || name == "default") && proxy.IsFileName(use.File) {
		found.Steps, found.Destructive = []Step{replaceName(use.File, use.Entry, name, "proxy", stemOf(use.File))}, true
	} else {
		found.Steps = []Step{Manual(fmt.Sprintf("in %s, take `%s` from %s in place of `%s`", use.File, strings.Join(entry.Exports, "` or `"), use.Entry, name))}
	}
	return found
}

// Correct returns the plan against a misuse.
func Correct(in projectscan.Package, found projectscan.Misuse) Plan {
	p := plan("Correct the import", in, found.Steps...)
	p.Destructive = found.Destructive
	return p
}
