// Package fix is the one driver of --fix: it makes edits from a recipe's steps, proves them on a
// copy in memory, has the ledger write them, and checks again. run.go takes the remedies in turn,
// supply.go gets the library for them, steps.go and draft.go make the edits, and again.go checks again.
package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"botscent/internal/catalog"
	"botscent/internal/fix/javascript"
	"botscent/internal/fix/ledger"
	"botscent/projectscan"
	"botscent/report"
)

// draft is one remedy's edits, which exist in memory only.
type draft struct {
	*Run
	ctx     context.Context
	changes []ledger.Change
}

// changeOf returns a file as it was before this remedy, and as the draft has it.
func (d *draft) changeOf(name string) (ledger.Change, error) {
	if at := d.indexOf(name); at >= 0 {
		return d.changes[at], nil
	}
	file, err := d.Ledger.Read(name)
	for _, earlier := range d.planned {
		if earlier.Path == name {
			file = earlier.After
		}
	}
	return ledger.Change{Path: name, Before: file, After: file}, err
}

func (d *draft) indexOf(name string) int {
	return slices.IndexFunc(d.changes, func(change ledger.Change) bool { return change.Path == name })
}

func (d *draft) read(name string) (ledger.File, error) {
	change, err := d.changeOf(name)
	return change.After, err
}

func (d *draft) put(name string, file ledger.File) error {
	change, err := d.changeOf(name)
	change.After = file
	if at := d.indexOf(name); at >= 0 {
		d.changes[at] = change
	} else {
		d.changes = append(d.changes, change)
	}
	return err
}

// overlay returns the project as the draft has it so far.
func (d *draft) overlay() *projectscan.Project {
	content := projectscan.Changes{}
	for _, change := range slices.Concat(d.planned, d.changes) {
		content[change.Path] = change.After.Content
	}
	return d.Project.With(content)
}

// takeAll makes a plan's edits in the draft, if they may be written.
func (d *draft) takeAll(plan catalog.Plan) error {
	before := d.overlay()
	for _, task := range plan.Edits() {
		if err := d.take(task); err != nil {
			return err
		}
	}
	var written, removed []ledger.Change
	for _, change := range slices.DeleteFunc(d.changes, ledger.Change.IsNone) {
		if err := d.Ledger.Writable(change); err != nil {
			return err
		}
		if change.After.Content == nil {
			removed = append(removed, change)
		} else {
			written = append(written, change)
		}
	}
	d.changes = slices.Concat(written, removed) // so that a kill never leaves less code than there was
	if plan.Destructive {
		if lost, found := d.overlay().LostExport(d.ctx, before); found {
			return fmt.Errorf("%s imports %s from %s, which would no longer export it: move that to a file of its own first", lost.Importer, lost.Name, lost.File)
		}
	}
	return nil
}

func (d *draft) styleOf(in projectscan.Package) javascript.Style {
	sample, _ := d.read(in.Sample) // without one, the usual style serves
	return javascript.StyleOf(sample.Content)
}

// patch has no "diff --git" line: without it, git apply counts paths from the folder that it runs in.
func (d *draft) patch() report.Patch {
	var patch strings.Builder
	label := func(side, name string, file ledger.File) string {
		switch {
		case file.Content == nil:
			return "/dev/null"
		case strings.Contains(name, " "):
			return side + name + "\t"
		default:
			return side + name
		}
	}
	for _, c := range d.changes {
		patch.WriteString(udiff.Unified(label("a/", c.Path, c.Before), label("b/", c.Path, c.After), string(c.Before.Content), string(c.After.Content)))
	}
	return report.Patch(patch.String())
}
