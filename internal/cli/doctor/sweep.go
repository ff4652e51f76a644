package doctor

import (
	"context"
	"errors"

	"botscent/internal/cli/options"
	"botscent/internal/cli/sitelist"
	"botscent/internal/run/sweep"
	"botscent/projectscan"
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
	rows := []Row{row("sites", OK, "%s lists %s", list.Path, report.Plural(len(list.Sites), "site"))}
	if list.Err != nil {
		rows[0] = row("sites", Error, "%v", list.Err).recommend("Correct the site list.")
	}
	for i, task := range sweep.NewPlan(ctx, list.Sites, machine.Getenv) {
		if missing, is := errors.AsType[*projectscan.OpenError](task.Obstacle); is {
			rows[0] = row("sites", Error, "%s:%d: %s stays unverified: %v", list.Path, list.Sites[i].Line, task.Name, missing).
				recommend("Check the project out where the sweep runs, or correct the site list.")
			break
		}
	}
	var variables []options.HeaderVariable
	needed := map[string]bool{}
	for _, site := range list.Sites {
		for _, source := range site.HeaderEnv {
			if _, listed := needed[source.Variable]; !listed {
				variables = append(variables, source)
			}
			needed[source.Variable] = needed[source.Variable] || !site.Paused
		}
	}
	for _, variable := range variables {
		rows = append(rows, variableRow(variable, needed[variable.Variable], machine.Getenv))
	}
	if _, listed := needed[tokenVariable]; !listed {
		rows = append(rows, tokenRow(machine))
	}
	return rows
}

func variableID(variable string) RowID { return RowID("env:" + variable) }

func variableRow(source options.HeaderVariable, needed bool, getenv func(string) string) Row {
	variable := source.Variable
	_, unusable := options.HeaderValue(getenv, variable)
	if shown := source.Shown(); unusable != "" && shown != variable {
		variable = "the variable " + shown
	}
	switch {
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
	if _, unusable := options.HeaderValue(machine.Getenv, tokenVariable); unusable == "" {
		return row(variableID(tokenVariable), OK, "%s is set", tokenVariable)
	}
	unset := row(variableID(tokenVariable), OK, "%s is not set; only sweep --github needs it", tokenVariable)
	if machine.SiteList != nil {
		unset.Status = Warn
		return unset.recommend("To file issues with sweep --github, set " + tokenVariable + ".")
	}
	return unset
}
