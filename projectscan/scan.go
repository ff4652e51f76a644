package projectscan

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"botscent/internal/base/limit"
	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/history"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/internal/manifest"
)

const (
	maxReaders = 8    // more only contend for the disk
	maxLeftOut = 2000 // each is read from git
	queueSize  = 1024 // lets the walk run ahead of the readers
)

// Scan reads the project as it is now. It returns as soon as ctx ends.
func (p *Project) Scan(ctx context.Context) Result {
	// go-git and the file system take no context, so the wait for them is what ends.
	done := make(chan Result, 1)
	go func() { done <- p.scan(ctx) }()
	select {
	case result := <-done:
		result.Interrupted = ctx.Err() != nil
		return result
	case <-ctx.Done():
		return Result{Base: Base{Revision: p.base}, Interrupted: true}
	}
}

// scan parses the proxies before any other file, since all share one budget.
func (p *Project) scan(ctx context.Context) Result {
	ctx = script.WithBudget(ctx)
	s := &scan{Project: p, workspace: map[string]string{}, manifests: map[string]manifest.Manifest{}}
	s.past = openPast(ctx, history.Find(string(p.disk)), p.disk, p.base)
	defer s.past.close()
	s.Result.Head, s.Base = s.past.head, Base{p.base, s.past.history}

	s.byDir = readPackages(p.tree(), s.search(ctx))
	s.byDir.markPythonAmongRoutes(s.proxied)
	packages := s.open(ctx, s.byDir.own())
	s.readImports(ctx, p.tree(), s.mentioning)
	if !slices.ContainsFunc(s.Imports, mayBeTheSites) {
		s.readLeftOut(ctx)
	}
	packages = append(packages, s.open(ctx, s.byDir.outsiders(s.Imports))...)
	s.Frameworks = s.frameworksOf(packages...)
	for i, use := range s.Imports {
		if owner := s.byDir.ownerOf(use.File); owner.scan != nil && !owner.IsTest(use.File) {
			s.Imports[i].Live = true
			owner.Imports = append(owner.Imports, s.Imports[i])
		}
	}
	for _, f := range packages {
		f.survey(ctx)
		s.judgeHook(ctx, f)
		s.Packages = append(s.Packages, f.Package)
	}
	if ctx.Err() == nil {
		s.settleProxies(ctx)
		s.findUndeclared()
	}
	for _, problems := range [][]FileProblem{s.TooLarge, s.Unreadable} {
		slices.SortFunc(problems, func(a, b FileProblem) int { return strings.Compare(a.File, b.File) })
	}
	return s.Result
}

type scan struct {
	Result
	*Project
	past      *past
	byDir     packageMap
	workspace map[string]string            // the packages' directories, by name
	manifests map[string]manifest.Manifest // by absolute path
	// mentioning are the files that name the library.
	mentioning []string
	// sources are the files that can hold an import, until a survey asks for its package's.
	sources []string
	// mayHaveMoved says that a new package has a new proxy.
	mayHaveMoved bool
	mu           sync.Mutex // guards Result and mentioning while files are searched
}

// search returns the manifests and other files that show a framework, and notes those that mention the library.
func (s *scan) search(ctx context.Context) (manifests []string) {
	queue := make(chan string, queueSize)
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		readers.Go(func() {
			searcher := files.NewSearcher(s.disk, imports.Library)
			for file := range queue {
				if mentions, err := searcher.Contains(ctx, file); mentions {
					s.mu.Lock()
					s.mentioning = append(s.mentioning, file)
					s.mu.Unlock()
				} else if err != nil {
					s.noteProblem(file, err)
				}
			}
		})
	}
	walker := s.walker(ctx)
	walker.File = func(file string) {
		if s.marksPackage(file) {
			manifests = append(manifests, file)
		}
		if s.imports.Reads(file) && ctx.Err() == nil {
			s.sources = append(s.sources, file)
			queue <- file
		}
	}
	walker.Link = func(file string) {
		if manifest.Is(file) {
			manifests = append(manifests, file)
		}
	}
	walker.Walk(ctx, s.disk)
	close(queue)
	readers.Wait()
	for file, content := range s.changed {
		if s.mentioning = append(s.mentioning, file); content != nil && s.imports.Reads(file) {
			s.sources = append(s.sources, file)
		}
	}
	s.mentioning = slices.Compact(slices.Sorted(slices.Values(s.mentioning)))
	return manifests
}

func (s *scan) walker(ctx context.Context) files.Walker {
	walker := files.Walker{Unreadable: s.noteProblem, Wants: s.Reads, Generated: s.generated, Tracks: func(string) bool { return false }}
	if repository := s.past.repository; repository != nil {
		walker.Outer = files.Outer{Root: repository.Root, ExcludeFile: repository.ExcludeFile()}
		inside, _ := filepath.Rel(repository.Root, string(s.disk))
		walker.Tracks = func(name string) bool { return repository.Index(ctx).Tracks(path.Join(filepath.ToSlash(inside), name)) }
	}
	return walker
}

func (s *scan) readImports(ctx context.Context, tree files.Tree, names []string) {
	for _, file := range names {
		if ctx.Err() != nil {
			return
		}
		text, err := tree.Read(file)
		if name := path.Base(file); err == nil && (name == "botscent.js" || name == "botscent.min.js") {
			s.ScriptCopies = append(s.ScriptCopies, file)
		}
		if err == nil && strings.Contains(text, imports.Library) {
			var uses []Import
			uses, err = s.imports.Find(ctx, file, text)
			s.Imports = append(s.Imports, uses...)
		}
		if err != nil {
			s.noteProblem(file, err)
		}
	}
}

// readLeftOut looks for imports in the files that a sparse checkout has not put on the disk.
func (s *scan) readLeftOut(ctx context.Context) {
	names := slices.DeleteFunc(s.past.leftOut(ctx), func(file string) bool { return !fs.ValidPath(file) || !s.imports.Reads(file) })
	if len(names) > maxLeftOut {
		s.noteProblem(names[maxLeftOut], limit.Error("past the 2,000 files that the scan reads from outside a sparse checkout"))
	}
	s.readImports(ctx, s.past.whole(ctx, s.tree()), names[:min(len(names), maxLeftOut)])
}

func (s *scan) noteProblem(file string, err error) {
	problem := FileProblem{File: file, Reason: err.Error()}
	if syntax, ok := errors.AsType[*script.SyntaxError](err); ok {
		problem.Line = syntax.Line
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case errors.Is(err, fs.ErrNotExist): // a dev server removed it since the walk
	case limit.Is(err):
		s.TooLarge = append(s.TooLarge, problem)
	default:
		s.Unreadable = append(s.Unreadable, problem)
	}
}
