package doctor

import (
	"context"
	"slices"

	"botscent/internal/headerenv"
	"botscent/internal/sitelist"
	"botscent/internal/sweep"
	"botscent/report"
)

const tokenVariable = "GITHUB_TOKEN"

// SiteList is a sweep's list as it was read.
type SiteList struct {
	Path  string
	Sites []sitelist.Site
	Err   error
}

// sweepRows covers the site list and the variables that a sweep reads: whether they are set, never their values.
func sweepRows(ctx context.Context, machine Machine) []Row {
	list := machine.SiteList
	if list == nil {
		return []Row{row("sites", OK, "no sites.yaml here; only a sweep needs a list"), tokenRow(machine)}
	}
	err := list.Err
	if err == nil {
		_, err = sweep.NewPlan(ctx, list.Path, list.Sites, machine.Getenv)
	}
	rows := []Row{row("sites", OK, "%s lists %s", list.Path, report.Plural(len(list.Sites), "site"))}
	if err != nil {
		rows[0] = row("sites", Error, "%v", err).recommend("Correct the site list.")
	}
	var variables []string
	needed := map[string]bool{}
	for _, site := range list.Sites {
		for _, source := range site.HeaderEnv {
			if !slices.Contains(variables, source.Variable) {
				variables = append(variables, source.Variable)
			}
			needed[source.Variable] = needed[source.Variable] || !site.Paused
		}
	}
	for _, variable := range variables {
		rows = append(rows, variableRow(variable, needed[variable], machine.Getenv))
	}
	if !slices.Contains(variables, tokenVariable) {
		rows = append(rows, tokenRow(machine))
	}
	return rows
}

func variableID(variable string) RowID { return RowID("env:" + variable) }

func variableRow(variable string, needed bool, getenv func(string) string) Row {
	switch _, unusable := headerenv.Value(getenv, variable); {
	case unusable == "":
		return row(variableID(variable), OK, "%s is set", variable)
	case !needed:
		return row(variableID(variable), OK, "%s %s; only paused sites use it", variable, unusable)
	default:
		return row(variableID(variable), Warn, "%s %s, so the sites that use it stay unverified", variable, unusable).
			recommend("Set " + variable + " where the sweep runs.")
	}
}

func tokenRow(machine Machine) Row {
	if _, unusable := headerenv.Value(machine.Getenv, tokenVariable); unusable == "" {
		return row(variableID(tokenVariable), OK, "%s is set", tokenVariable)
	}
	unset := row(variableID(tokenVariable), OK, "%s is not set; only sweep --github needs it", tokenVariable)
	if machine.SiteList != nil {
		unset.Status = Warn
		return unset.recommend("To file issues with sweep --github, set " + tokenVariable + ".")
	}
	return unset
}
