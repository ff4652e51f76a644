package catalog

import (
	"cmp"
	"fmt"
	"strings"

	"botscent/internal/base/shell"
	"botscent/projectscan/proxy"
	"botscent/report"
)

// Wrap puts withBotscent around the export that runs.
type Wrap struct {
	File
	Entry string
	proxy.Shape
	// Options are as a report may show them. OptionsFrom is the file that had them before the plan's first step.
	Options, OptionsFrom string
}

// Restore brings a file back from git, to old.Here.
type Restore struct{ proxy.Old }

// Files implements Step.
func (s Restore) Files() []string { return []string{s.Here} }

// Advice implements Step.
func (s Restore) Advice() report.Advice {
	return report.Advice{Text: "put the old code, which the git command shows, back in " + s.Here, Blocks: []report.CodeBlock{{Shell: true, Lines: []string{ShowOld(s.Old)}}}}
}

// ShowOld returns the command that prints an old file.
func ShowOld(old proxy.Old) string {
	if old.Repository != "" {
		return shell.Join("git", "-C", old.Repository, "show", old.Object)
	}
	return shell.Join("git", "show", old.Object)
}

// name keeps the project's own name for the handler, unless the wrap's export needs it.
func (s Wrap) name() string {
	name := cmp.Or(s.Handler, s.ImportedAs)
	if name == "" || name == "default" || name == s.Export && !s.CommonJS {
		return s.Spare
	}
	return name
}

// Advice implements Step.
func (s Wrap) Advice() report.Advice {
	name := s.name()
	switch {
	case s.Wrapped:
		return say("give withBotscent in %s the options %s", s.File, s.Options)
	case s.From == "" && name != s.Handler:
		return s.advice(fmt.Sprintf("in %s, name the handler %s and do not export that, and add the lines below", s.File, name), s.Lines())
	case s.Declared:
		return s.advice(fmt.Sprintf("in %s, keep %s but do not export it, and add the lines below", s.File, name), s.Lines())
	case s.CommonJS && s.Export != "default":
		return s.advice(fmt.Sprintf("add the lines below to the end of %s", s.File), s.Lines())
	default:
		return s.advice(fmt.Sprintf("in %s, put the lines below in place of its handler's export", s.File), s.Lines())
	}
}

// Lines returns the code of the wrap.
func (s Wrap) Lines() []string {
	name := s.name()
	wrap := "withBotscent(" + strings.TrimSuffix(name+", "+s.Options, ", ") + ")"
	if s.CommonJS {
		return []string{
			fmt.Sprintf("const { withBotscent } = require('%s')", s.Entry),
			strings.TrimSuffix("module.exports."+s.Export, ".default") + " = " + wrap,
		}
	}
	lines := []string{fmt.Sprintf("import { withBotscent } from '%s'", s.Entry)}
	switch s.ImportedAs {
	case "":
	case "default":
		lines = append(lines, fmt.Sprintf("import %s from '%s'", name, s.From))
	case name:
		lines = append(lines, fmt.Sprintf("import { %s } from '%s'", name, s.From))
	default:
		lines = append(lines, fmt.Sprintf("import { %s as %s } from '%s'", s.ImportedAs, name, s.From))
	}
	switch {
	case s.Export == "default":
		return append(lines, "export default "+wrap)
	case s.Clashes:
		return append(lines, "const wrapped = "+wrap, "export { wrapped as "+s.Export+" }")
	default:
		return append(lines, fmt.Sprintf("export const %s = %s", s.Export, wrap))
	}
}
