package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"botscent/internal/base/testkit"
	"botscent/internal/catalog/hop"
	"botscent/internal/checks"
)

// TestReference fails when a generated page of the manual is stale. -update writes it again.
func TestReference(t *testing.T) {
	for name, page := range map[string]func(*strings.Builder){"problems.md": problemsPage, "flags.md": flagsPage, "hops.md": hopsPage} {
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
	page.WriteString("# Commands and flags\n\n```sh\nbotscent check --help\n```\n")
	tableHead(page, "Command", "Job")
	type row struct{ flag, usage string }
	var rows []row
	takers := map[row][]string{}
	for _, name := range helpOrder {
		cmd := cobra.Command{Use: name}
		cmd.Flags().SortFlags = false
		commands[name]().define(&cmd)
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
}
