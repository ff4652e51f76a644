package checks

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"botscent/projectscan/proxy"
	"botscent/report"
)

func replaced(found proxy.Finding, file, base string) report.Finding {
	owner := cmp.Or(found.Old.LostFile, found.Old.File)
	if owner == found.File {
		owner = "it"
	}
	check := proxyReplaced.fixedBy("%s:", restoreSteps(found)).
		seen("%s was replaced: %s had code of its own at %s, and now only Botscent's runs", file, owner, base)
	check.Fix.Snippet = append(showOld(found.Old), wrapLines(found)...)
	return check
}

// restoreSteps leads to wrapLines. It restores the whole file, since its config.matcher may have gone too.
func restoreSteps(found proxy.Finding) string {
	old, name := found.Old, handlerName(found)
	steps := "The git command shows the old code. Put it back in " + found.File
	if old.LostFile != "" {
		steps = fmt.Sprintf("The git commands show the old code. Put it back in %s and %s", found.File, old.LostFile)
	}
	if old.From == "" && name != old.Handler {
		steps += ", name its handler " + name
	}
	switch {
	case old.Wrapped:
		return steps + ", with these lines in place of its import of withBotscent and its old export"
	case old.From == "" && name != old.Handler:
		return steps + " and do not export that, then add these lines"
	case old.Declared:
		return steps + ", keep " + name + " but do not export it, then add these lines"
	}
	return steps + ", with these lines in place of its old export"
}

// handlerName keeps the project's own name for the old handler, unless the wrap's export needs it.
func handlerName(found proxy.Finding) string {
	name := cmp.Or(found.Handler, found.Old.Handler, found.Old.ImportedAs)
	if name == "" || name == "default" || name == found.Export {
		return "existing"
	}
	return name
}

func wrapLines(found proxy.Finding) []string {
	name, old := handlerName(found), found.Old
	wrap := "withBotscent(" + name + ")"
	if found.CommonJS && old.From == "" {
		return []string{
			fmt.Sprintf("const { withBotscent } = require('%s')", found.Entry),
			strings.TrimSuffix("module.exports."+found.Export, ".default") + " = " + wrap,
		}
	}
	lines := []string{fmt.Sprintf("import { withBotscent } from '%s'", found.Entry)}
	switch old.ImportedAs {
	case "":
	case "default":
		lines = append(lines, fmt.Sprintf("import %s from '%s'", name, old.From))
	case name:
		lines = append(lines, fmt.Sprintf("import { %s } from '%s'", name, old.From))
	default:
		lines = append(lines, fmt.Sprintf("import { %s as %s } from '%s'", old.ImportedAs, name, old.From))
	}
	if found.Export == "default" {
		return append(lines, "export default "+wrap)
	}
	return append(lines, fmt.Sprintf("export const %s = %s", found.Export, wrap))
}

func showOld(old proxy.Old) []string {
	show := "git show "
	if old.Repository != "" {
		show = "git -C " + shellWord(old.Repository) + " show "
	}
	if old.LostObject != "" {
		return []string{show + shellWord(old.Object), show + shellWord(old.LostObject)}
	}
	return []string{show + shellWord(old.Object)}
}

// shellWord quotes what a POSIX shell would split or expand.
func shellWord(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@~+", r)
	}) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
