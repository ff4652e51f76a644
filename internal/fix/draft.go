// Package fix is the one driver of --fix: it makes edits from a recipe's steps, proves them on a
// copy in memory, has the ledger write them, and checks again. run.go takes the remedies in turn,
// supply.go gets the library for them, steps.go and draft.go make the edits, and again.go checks again.
package fix

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"botscent/internal/fix/javascript"
	"botscent/internal/fix/ledger"
	"botscent/projectscan"
	"botscent/report"
)

// draft is the project with edits that exist in memory only.
type draft struct {
	ctx     context.Context
	project *projectscan.Project
	ledger  *ledger.Ledger
	// earlier has what the remedies before this one would have written, under --dry.
	earlier map[string]ledger.File
	changes []ledger.Change
	// script is the script build where no package on the disk has it. assumes drafts as if all that is lacking were there.
	script  []byte
	assumes bool
	// whyLeft is why --install could not get what the other half needs.
	whyLeft error
}

// original returns a file as it was before this remedy.
func (d *draft) original(name string) (ledger.File, error) {
	if at := d.indexOf(name); at >= 0 {
		return d.changes[at].Before, nil
	}
	if file, drafted := d.earlier[name]; drafted {
		return file, nil
	}
	return d.ledger.Read(name)
}

func (d *draft) indexOf(name string) int {
	return slices.IndexFunc(d.changes, func(change ledger.Change) bool { return change.Path == name })
}

func (d *draft) read(name string) (ledger.File, error) {
	if at := d.indexOf(name); at >= 0 {
		return d.changes[at].After, nil
	}
	return d.original(name)
}

func (d *draft) put(name string, file ledger.File) error {
	before, err := d.original(name)
	if err != nil {
		return err
	}
	change := ledger.Change{Path: name, Before: before, After: file}
	if at := d.indexOf(name); at >= 0 {
		d.changes[at] = change
	} else {
		d.changes = append(d.changes, change)
	}
	return nil
}

// settle drops the changes that came to nothing, and puts removals last, so that a kill never leaves less code than there was.
func (d *draft) settle() {
	var written, removed []ledger.Change
	for _, change := range d.changes {
		switch before, after := change.Before.Content, change.After.Content; {
		case bytes.Equal(before, after) && (before == nil) == (after == nil):
		case after == nil:
			removed = append(removed, change)
		default:
			written = append(written, change)
		}
	}
	d.changes = slices.Concat(written, removed)
}

// files returns every file that differs from the disk's.
func (d *draft) files() map[string]ledger.File {
	files := map[string]ledger.File{}
	maps.Copy(files, d.earlier)
	for _, change := range d.changes {
		files[change.Path] = change.After
	}
	return files
}

// overlay returns the project as the draft has it so far.
func (d *draft) overlay() *projectscan.Project { return d.project.With(contentOf(d.files())) }

func contentOf(files map[string]ledger.File) projectscan.Changes {
	changes := projectscan.Changes{}
	for name, file := range files {
		changes[name] = file.Content
	}
	return changes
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
