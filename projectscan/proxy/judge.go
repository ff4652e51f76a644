package proxy

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/modules"
)

// Package is a directory that may have a proxy, now and at the base.
type Package struct {
	Dir       string
	Next      bool // it depends on Next.js
	NextMajor int  // 0 if not known
	Workspace map[string]string
	Now       files.Tree
	// Base is nil when there is nothing to compare with, or when BaseErr says why it cannot be read.
	Base    files.Tree
	BaseErr error
	BaseDir string // differs from Dir if the package has moved
}

// Judge returns what became of the package's proxy, or nil if that is no
// concern of Botscent's: it has none, or one that never used Botscent.
func Judge(ctx context.Context, pkg Package) *Finding {
	j, current, err := newJudge(ctx, pkg)
	if err != nil {
		return unreadable(err)
	}
	for _, h := range j.loadedFirst(current) {
		if h.entryRun() != "" || h.entryImported() != "" {
			return j.withBotscent(h, current)
		}
	}
	return j.withoutBotscent(current)
}

func newJudge(ctx context.Context, pkg Package) (*judge, []*handler, error) {
	now, err := readLayout(pkg.Now, modules.NewGraph(ctx, pkg.Now, pkg.Workspace), pkg.Dir)
	if err != nil {
		return nil, nil, err
	}
	j := &judge{Package: pkg, ctx: ctx, now: now}
	j.Next = j.Next || now.config.file != ""
	j.preferDefault = !j.Next && slices.ContainsFunc(now.candidates, func(file string) bool {
		module, err := now.graph.Load(file)
		return err == nil && slices.Contains(module.Loads(), VercelEntry)
	})
	current, err := j.handlers(now, pkg.Now, pkg.Dir)
	return j, current, err
}

// Uses reports whether the package's present proxy has Botscent in it, and returns the files that the answer rests on.
func Uses(ctx context.Context, pkg Package) (uses bool, read []string, err error) {
	j, current, err := newJudge(ctx, pkg)
	if err != nil {
		return false, nil, err
	}
	uses = slices.ContainsFunc(current, func(h *handler) bool { return h.entryRun() != "" || h.entryImported() != "" })
	return uses, j.now.graph.Loaded(), nil
}

type judge struct {
	Package
	ctx           context.Context
	now           *layout
	preferDefault bool
}

// isConvention tells a proxy from another framework's module that happens to have its name.
func (j *judge) isConvention(file, dir string) bool {
	return j.Next || script.Stem(file) == "middleware" && path.Dir(file) == dir
}

// handlers skips a file that cannot be parsed only when it is plainly something else.
func (j *judge) handlers(in *layout, tree files.Tree, dir string) (found []*handler, err error) {
	for _, file := range in.candidates {
		h, err := readHandler(in.graph, file, j.preferDefault)
		if err == nil {
			found = append(found, h)
			continue
		}
		text, readErr := tree.Read(file)
		if errors.Is(readErr, fs.ErrNotExist) && !j.isConvention(file, dir) {
			continue
		}
		if readErr != nil || j.isConvention(file, dir) || in != j.now || namesEntry(text) {
			return nil, err
		}
	}
	return found, nil
}

func (j *judge) whyIgnored(h *handler) string {
	if !j.Next || h.wrappedBy == VercelEntry {
		return ""
	}
	return j.now.whyNextIgnores(h.module.Path, j.NextMajor)
}

func (j *judge) loadedFirst(handlers []*handler) []*handler {
	return slices.SortedStableFunc(slices.Values(handlers), func(a, b *handler) int {
		return min(len(j.whyIgnored(a)), 1) - min(len(j.whyIgnored(b)), 1)
	})
}

func (j *judge) oldHandlers() ([]*handler, error) {
	if j.Base == nil {
		return nil, j.BaseErr
	}
	base, err := readLayout(j.Base, modules.NewGraph(j.ctx, j.Base, j.Workspace), j.BaseDir)
	if err != nil {
		return nil, err
	}
	return j.handlers(base, j.Base, j.BaseDir)
}

// withoutBotscent looks for a proxy that has gone, or that Botscent has gone from.
func (j *judge) withoutBotscent(current []*handler) *Finding {
	old, err := j.oldHandlers()
	running := slices.IndexFunc(current, func(h *handler) bool { return h.export != nil })
	if err != nil && j.Next && running < 0 {
		return &Finding{State: unreadState(err), Reason: err.Error()}
	}
	for _, was := range old {
		entry := was.entryRun()
		switch {
		case running >= 0 && entry != "":
			return &Finding{
				State: Removed, File: current[running].module.Path, Line: current[running].export.Line,
				Entry: entry, Shape: shapeOf(current[running]), Old: j.describe(was),
			}
		case running >= 0 && j.editedByInstall(current[running], was):
			h := current[running]
			return &Finding{State: OtherEntry, File: h.module.Path, Line: h.export.Line, Shape: shapeOf(h), Old: j.describe(was)}
		case running < 0 && was.export != nil && (entry != "" || j.isConvention(was.module.Path, j.BaseDir)):
			return &Finding{State: Deleted, File: was.module.Path, Entry: entry, Old: j.describe(was)}
		}
	}
	return nil
}

// editedByInstall reports whether a proxy's code changed as it began to import an entry that provides no proxy.
// Outside Next.js the file may be a server's middleware, where that is the very install.
func (j *judge) editedByInstall(h, was *handler) bool {
	return j.Next && was.export != nil && h.importsLibrary() && !was.importsLibrary() && !h.runsSameCode(was)
}

func (j *judge) withBotscent(h *handler, current []*handler) *Finding {
	runs := h.entryRun()
	finding := &Finding{File: h.module.Path, Entry: runs, Shape: shapeOf(h), Options: h.shownOptions(), Alone: runs != "" && h.own == nil}
	if h.export != nil {
		finding.Line = h.export.Line
	}
	if runs == "" {
		finding.Entry = h.entryImported()
	}
	if h.unimported && !j.Next {
		finding.Entry = VercelEntry
	}
	j.compareWithBase(finding, h, current)
	rival := slices.IndexFunc(current, func(other *handler) bool { return j.competes(other, h) })
	switch ignored := j.whyIgnored(h); {
	case finding.State == Replaced:
	case ignored != "":
		finding.State, finding.Reason = NotLoaded, ignored
		finding.Belongs = j.now.site(j.NextMajor).Place(finding.File, j.NextMajor)
	case runs == "" || h.misnamed:
		finding.State = NotExported
	case h.exportsWrapper():
		finding.State = WrapUncalled
	case h.unimported:
		finding.State = WrapUnimported
	case h.wrappedBy != "" && h.own != nil && h.own.IsUndefined():
		finding.State, finding.Reason = WrapsNothing, h.own.Name
	case j.NextMajor >= FirstWithProxy && h.module.CommonJS:
		finding.State = CommonJS
	case rival >= 0:
		finding.State, finding.Reason = Ambiguous, current[rival].module.Path
	default:
		finding.Matcher = readMatcher(h.module, j.now.config)
	}
	return finding
}

// competes reports whether the framework might run other in place of h.
func (j *judge) competes(other, h *handler) bool {
	if other == h || other.export == nil || other.misnamed || j.whyIgnored(other) != "" {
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
