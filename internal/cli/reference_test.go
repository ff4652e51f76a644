package cli

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"botscent/internal/base/testkit"
	"botscent/internal/catalog"
	"botscent/internal/catalog/hop"
	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/internal/cli/sitelist"
)

// TestReference fails when a generated page of the manual is stale. -update writes it again.
func TestReference(t *testing.T) {
	for name, page := range map[string]func(*strings.Builder){
		"problems.md": problemsPage, "flags.md": flagsPage, "hops.md": hopsPage, "list-keys.md": listKeysPage, "frameworks.md": frameworksPage,
	} {
		var text strings.Builder
		text.WriteString("<!-- Made from the code: go test ./internal/cli -run TestReference -update -->\n")
		page(&text)
		testkit.Golden(t, filepath.Join("..", "..", "docs", "reference", name), text.String())
	}
}

func tableHead(page *strings.Builder, names ...string) {
	page.WriteString("\n")
	tableRow(page, names...)
	page.WriteString(strings.Repeat("| --- ", len(names)) + "|\n")
}

func tableRow(page *strings.Builder, cells ...string) {
	for _, cell := range cells {
		parts := strings.Split(strings.ReplaceAll(cell, "|", `\|`), "`")
		for i := 0; i < len(parts); i += 2 {
			parts[i] = strings.NewReplacer("<", "&lt;", "*", `\*`).Replace(parts[i])
		}
		page.WriteString("| " + strings.Join(parts, "`") + " ")
	}
	page.WriteString("|\n")
}

func problemsPage(page *strings.Builder) {
	page.WriteString("# Problem codes\n\n```sh\nbotscent explain cache-leak\n```\n\nEvery `fail` and `unknown` has one of these codes. `explain` adds what it means for visitors, and the fix.\n")
	problems := checks.Problems()
	for i, problem := range problems {
		if i == 0 || problem.Check != problems[i-1].Check {
			fmt.Fprintf(page, "\n## %s\n", checkOf(problem))
			tableHead(page, "Code", "Outcome", "Usual cause")
		}
		tableRow(page, "`"+string(problem.Code)+"`", string(problem.Outcome), problem.Cause)
	}
}

func flagsPage(page *strings.Builder) {
	page.WriteString("# Commands and flags\n")
	tableHead(page, "Command", "Job")
	type row struct{ flag, usage string }
	var rows []row
	takers := map[row][]string{}
	for _, next := range commands() {
		name := next.name
		cmd := cobra.Command{Use: name}
		cmd.Flags().SortFlags = false
		next.define(&cmd)
		tableRow(page, "`botscent "+cmd.Use+"`", cmd.Short)
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			value, usage := pflag.UnquoteUsage(flag)
			if flag.NoOptDefVal != "" {
				value = ""
			}
			this := row{"`" + strings.TrimSpace("--"+flag.Name+" "+value) + "`", usage}
			if takers[this] == nil {
				rows = append(rows, this)
			}
			takers[this] = append(takers[this], name)
		})
	}
	tableHead(page, "Flag", "Of", "Effect")
	for _, this := range rows {
		tableRow(page, this.flag, strings.Join(takers[this], ", "), this.usage)
	}
}

func hopsPage(page *strings.Builder) {
	page.WriteString("# Proxies, CDNs and platforms\n\nThe check knows these by their headers, and words its advice for them. Any other cache is tested in the same way, and gets general advice.\n")
	tableHead(page, "Name", "Known by", "To mend a leak")
	for _, h := range hop.All() {
		var marks []string
		for _, mark := range h.Marks {
			marks = append(marks, "`"+strings.TrimSuffix(mark.Header+": "+mark.Contains, ": ")+"`")
		}
		_, setting, _ := strings.Cut(h.Honour, ", ")
		tableRow(page, h.Name, strings.Join(marks, ", "), cmp.Or(setting, "-"))
	}
	byLogin := map[bool][]string{}
	for _, wall := range hop.Walls() {
		byLogin[wall.Login] = append(byLogin[wall.Login], wall.Vendor)
	}
	fmt.Fprintf(page, "\n## Walls and logins\n\nThese make a check `unknown` when they answer in the page's place.\n\n- Bot protection: %s.\n- Logins: %s.\n",
		strings.Join(byLogin[false], ", "), strings.Join(byLogin[true], ", "))
}

func listKeysPage(page *strings.Builder) {
	page.WriteString("# List keys\n\nThe keys of a site in [a YAML list](formats.md#site-lists). `defaults` takes all but `name` and `url`.\n")
	tableHead(page, "Key", "Meaning")
	plain := map[options.Shape][]string{}
	for _, key := range sitelist.Keys() {
		name := "`" + key.Key + "`"
		switch {
		case key.Key == "crawl":
			tableRow(page, name, "`true` checks the whole site")
		case key.Flag == "":
			tableRow(page, name, key.Usage)
		case key.Negated:
			tableRow(page, name, "`false` is `--"+key.Flag+"`")
		default:
			plain[writtenAs(key.Shape)] = append(plain[writtenAs(key.Shape)], name)
		}
	}
	page.WriteString("\nThe other keys mean what [the flag](flags.md) of that name does.\n")
	tableHead(page, "Keys", "Value")
	for _, shape := range slices.Sorted(maps.Keys(plain)) {
		tableRow(page, strings.Join(plain[shape], ", "), listValues[shape])
	}
}

var listValues = map[options.Shape]string{
	options.Switch: "`true` or `false`", options.Text: "one value", options.Folder: "a path, from the list's folder", options.Texts: "a list",
	options.Variables: "`{Header-Name: VARIABLE}`", options.Acceptances: "a list of codes, or of `{code, reason, until}`",
}

// writtenAs joins the shapes that look alike in a list.
func writtenAs(shape options.Shape) options.Shape {
	if alike, found := map[options.Shape]options.Shape{options.Address: options.Text, options.Words: options.Texts}[shape]; found {
		return alike
	}
	return shape
}

func frameworksPage(page *strings.Builder) {
	page.WriteString("# Frameworks\n\nEach half comes from one of the library's modules. A check prints the exact steps for your project. " +
		"`--fix` makes [most of them](../guides/repair.md) where it reads the project's layout.\n")
	tableHead(page, "Name", "Its own modules", "Layout read by `--fix`")
	var others []string
	for _, f := range catalog.All() {
		var modules []string
		for _, entry := range f.Entries {
			if entry.Name != "" {
				modules = append(modules, "`"+entry.Name+"`")
			}
		}
		switch {
		case f.Layer > catalog.Platform:
			tableRow(page, "Any site", strings.Join(modules, ", "), "yes")
		case modules == nil && f.Survey == nil:
			others = append(others, f.Name)
		default:
			tableRow(page, f.Name, cmp.Or(strings.Join(modules, ", "), "-"), map[bool]string{true: "yes", false: "no"}[f.Survey != nil])
		}
	}
	fmt.Fprintf(page, "\nAlso recognised, for advice: %s.\n", strings.Join(others, ", "))
}
