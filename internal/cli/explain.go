package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"botscent/internal/base/suggest"
	"botscent/internal/checks"
	"botscent/report"
	"botscent/report/text"
)

type explainCommand struct{}

func (explainCommand) define(cmd *cobra.Command) {
	cmd.Use, cmd.Short = "explain [code]", "say what a problem means, and how to fix it"
	cmd.Long = "Prints a problem's meaning, usual cause and fix. With a check's id it lists that check's codes,\nand with nothing all of them."
	cmd.Example = "  botscent explain cache-leak\n  botscent explain cache"
	cmd.Args = atMost(1, "explain takes one code or check, as in botscent explain cache-leak")
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return explainable(), cobra.ShellCompDirectiveNoFileComp
	}
}

func (explainCommand) run(_ context.Context, system System, operands []string) (report.ExitCode, error) {
	typed, problems := strings.ToLower(strings.TrimSpace(operand(operands, ""))), checks.Problems()
	page := &text.Page{Style: system.style()}
	switch at := slices.IndexFunc(problems, func(p checks.Problem) bool { return string(p.Code) == typed }); {
	case at >= 0:
		explainProblem(page, problems[at])
	case typed == "":
		listProblems(page, problems)
	case slices.Contains(report.IDs(), report.ID(typed)):
		listProblems(page, slices.DeleteFunc(problems, func(p checks.Problem) bool { return string(p.Check) != typed }))
	default:
		if nearest, found := suggest.Nearest(typed, explainable()); found {
			return 0, fmt.Errorf("no problem or check has that name: did you mean %s?", nearest)
		}
		return 0, errors.New("no problem or check has that name: botscent explain lists them all")
	}
	return report.ExitOK, system.print(page.String())
}

func explainable() (names []string) {
	for _, code := range checks.Codes() {
		names = append(names, string(code))
	}
	for _, id := range report.IDs() {
		names = append(names, string(id))
	}
	return names
}

func checkOf(problem checks.Problem) string {
	if problem.Check == "" {
		return "any check"
	}
	return string(problem.Check)
}

func explainProblem(page *text.Page, problem checks.Problem) {
	page.Row(string(problem.Code), text.Bold)
	page.Blank()
	rows := [][2]string{{"check", checkOf(problem)}, {"outcome", string(problem.Outcome)}, {"meaning", problem.Consequence}, {"cause", problem.Cause}, {"fix", problem.Fix}}
	for _, setting := range problem.HopFixes() {
		rows = append(rows, [2]string{"", setting + "."})
	}
	for _, row := range rows {
		page.Row(row[1], text.Plain, text.Cell{Width: 2}, text.Cell{Text: row[0], Width: len("outcome  "), Ink: text.Faint})
	}
	page.Blank()
	page.Row("A check's own line gives the cause and the fix for your site, where it saw more.", text.Faint)
}

func listProblems(page *text.Page, problems []checks.Problem) {
	var width int
	for _, problem := range problems {
		width = max(width, len(problem.Code))
	}
	for i, problem := range problems {
		if i == 0 || problem.Check != problems[i-1].Check {
			page.Gap()
			page.Row(checkOf(problem), text.Bold)
		}
		page.Row(problem.Cause, text.Plain, text.Cell{Width: 2}, text.Cell{Text: string(problem.Code), Width: width + 2},
			text.Cell{Text: string(problem.Outcome), Width: len("unknown  "), Ink: text.Faint})
	}
	page.Blank()
	page.Row("botscent explain CODE says what one means, and how to fix it.", text.Faint)
}
