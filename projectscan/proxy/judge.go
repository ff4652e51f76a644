package proxy

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"botscent/internal/base/prefer"
	"botscent/internal/base/script"
	"botscent/internal/base/versions"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/modules"
)

// Package is a directory that may have a proxy, now and at the base.
type Package struct {
	Dir string
	// Next says that it depends on Next.js, in this Version.
	Next      bool
	Version   versions.Range
	Workspace map[string]string
	Now       files.Tree
	// Base is nil when there is nothing to compare with, or when BaseErr says why it cannot be read.
	Base    files.Tree
	BaseErr error
	BaseDir string // differs from Dir if the package has moved
}

type judge struct {
	Package
	ctx           context.Context
	now           *layout
	current       []*handler
	preferDefault bool
}

// Judge returns where the package has its proxy, and what became of that. The finding is nil
// if it is no concern of Botscent's: the package has no proxy, or one that never used Botscent.
func Judge(ctx context.Context, pkg Package) (Site, *Finding) {
	j, err := newJudge(ctx, pkg)
	if j.Next {
		j.now.findLoaded()
	}
	if err != nil {
		return j.now.Site, unreadable(err)
	}
	if found := prefer.Best(j.current, (*handler).hasEntry, j.isLoaded); len(found) > 0 && found[0].hasEntry() {
		return j.now.Site, j.withBotscent(found[0])
	}
	return j.now.Site, j.withoutBotscent()
}

// Uses reports whether the package's present proxy has Botscent in it, and returns the files of code that the answer rests on.
func Uses(ctx context.Context, pkg Package) (uses bool, read []string, err error) {
	j, err := newJudge(ctx, pkg)
	uses = slices.ContainsFunc(j.current, (*handler).hasEntry)
	return uses, slices.DeleteFunc(j.now.graph.Loaded(), func(file string) bool { return file == j.now.Config }), err
}

// newJudge returns as much as it could read, along with an error.
func newJudge(ctx context.Context, pkg Package) (j *judge, err error) {
	j = &judge{Package: pkg, ctx: ctx}
	if j.now, err = pkg.readLayout(ctx, pkg.Now, pkg.Dir); err != nil {
		return j, err
	}
	j.Next = j.Next || j.now.Config != ""
	j.preferDefault = !j.Next && slices.ContainsFunc(j.now.candidates, func(file string) bool {
		module, err := j.now.graph.Load(file)
		return err == nil && slices.Contains(module.Loads(), VercelEntry)
	})
	j.current, err = j.handlers(j.now)
	return j, err
}

// isConvention tells a proxy from another framework's module that happens to have its name.
func (j *judge) isConvention(file, dir string) bool {
	return j.Next || script.Stem(file) == "middleware" && path.Dir(file) == dir
}

// handlers skips a file that cannot be parsed only when it is plainly something else.
func (j *judge) handlers(in *layout) (found []*handler, err error) {
	for _, file := range in.candidates {
		h, err := readHandler(in.graph, file, j.preferDefault)
		if err == nil {
			found = append(found, h)
			continue
		}
		text, readErr := in.graph.Read(file)
		mayBeProxy := readErr != nil || in != j.now || namesEntry(text)
		if j.isConvention(file, in.Dir) || mayBeProxy && !errors.Is(readErr, fs.ErrNotExist) {
			return nil, err
		}
	}
	return found, nil
}

func (j *judge) oldHandlers() ([]*handler, error) {
	if j.Base == nil {
		return nil, j.BaseErr
	}
	base, err := j.readLayout(j.ctx, j.Base, j.BaseDir)
	if err != nil {
		return nil, err
	}
	return j.handlers(base)
}

// isLoaded is false only where Next.js provably ignores the file.
func (j *judge) isLoaded(h *handler) bool {
	return !j.Next || h.wrappedBy == VercelEntry || j.now.whyIgnored(h.module.Path) == ""
}

// withoutBotscent looks for a proxy that has gone, or that Botscent has gone from.
func (j *judge) withoutBotscent() *Finding {
	old, err := j.oldHandlers()
	running := slices.IndexFunc(j.current, func(h *handler) bool { return h.export != nil })
	if err != nil && j.Next && running < 0 {
		return &Finding{State: unreadState(err), Reason: err.Error()}
	}
	for _, was := range old {
		switch entry := was.entryRun(); {
		case running >= 0 && entry != "":
			return j.current[running].finding(Removed, entry, j.describe(was))
		case running >= 0 && j.editedByInstall(j.current[running], was):
			return j.current[running].finding(OtherEntry, "", j.describe(was))
		case running < 0 && was.export != nil && (entry != "" || j.isConvention(was.module.Path, j.BaseDir)):
			return &Finding{State: Deleted, File: was.module.Path, Entry: entry, Old: j.describe(was)}
		}
	}
	return nil
}

func (h *handler) finding(state State, entry string, old Old) *Finding {
	finding := &Finding{State: state, File: h.module.Path, Entry: entry, Shape: shapeOf(h), Old: old}
	if h.export != nil {
		finding.Line = h.export.Line
	}
	return finding
}

// editedByInstall reports whether a proxy's code changed as it began to import an entry that provides no proxy.
// Outside Next.js the file may be a server's middleware, where that is the very install.
func (j *judge) editedByInstall(h, was *handler) bool {
	return j.Next && was.export != nil && h.importsLibrary() && !was.importsLibrary() && !h.runsSameCode(was)
}

func (j *judge) withBotscent(h *handler) *Finding {
	runs := h.entryRun()
	finding := h.finding(New, cmp.Or(runs, entryAmong(h.module.Loads())), Old{})
	finding.Options, finding.Alone = h.shownOptions(), runs != "" && h.own == nil
	if h.unimported && !j.Next {
		finding.Entry = VercelEntry
	}
	j.compareWithBase(finding, h)
	finding.Reads = j.now.graph.Loaded()
	switch rival := slices.IndexFunc(j.current, func(other *handler) bool { return j.competes(other, h) }); {
	case finding.State == Replaced:
	case !j.isLoaded(h):
		finding.State, finding.Reason, finding.Belongs = NotLoaded, j.now.whyIgnored(finding.File), j.now.Place(finding.File)
	case runs == "" || h.misnamed:
		finding.State = NotExported
	case h.exportsWrapper():
		finding.State = WrapUncalled
	case h.unimported:
		finding.State = WrapUnimported
	case h.wrappedBy != "" && h.own != nil && h.own.IsUndefined():
		finding.State, finding.Reason = WrapsNothing, h.own.Name
	case j.Version.AtLeast(FirstWithProxy, 0) && h.module.CommonJS:
		finding.State = CommonJS
	case rival >= 0:
		finding.State, finding.Reason = Ambiguous, j.current[rival].module.Path
	default:
		finding.Matcher = readMatcher(h.module, j.now.Site)
	}
	return finding
}

// competes reports whether the framework might run other in place of h.
func (j *judge) competes(other, h *handler) bool {
	if other == h || other.export == nil || other.misnamed || !j.isLoaded(other) {
		return false
	}
	return j.isConvention(other.module.Path, j.Dir) && (h.own == nil || h.own.Module != other.module)
}

func unreadable(err error) *Finding {
	finding := &Finding{State: Unreadable, Reason: err.Error()}
	if inFile, ok := errors.AsType[*modules.FileError](err); ok {
		finding.File, finding.Reason = inFile.File, inFile.Err.Error()
	}
	if syntax, ok := errors.AsType[*script.SyntaxError](err); ok {
		finding.Line = syntax.Line
	}
	return finding
}
