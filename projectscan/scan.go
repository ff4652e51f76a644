package projectscan

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/history"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/internal/manifest"
	"botscent/projectscan/internal/script"
)

const (
	maxReaders = 8    // more only contend for the disk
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

func (p *Project) scan(ctx context.Context) Result {
	repository := history.Find(string(p.disk))
	s := &scan{disk: p.disk}
	manifests := s.readFiles(ctx, repository)
	packages := readPackages(p.disk, manifests, s.Imports)
	s.Frameworks = frameworkNames(packages)
	for _, pkg := range packages {
		s.BrokenManifests = append(s.BrokenManifests, pkg.broken...)
	}
	past := openPast(ctx, repository, p.disk, p.base)
	s.Head, s.Base = past.head, Base{p.base, past.history}
	s.judgeProxies(ctx, packages, past)
	return s.Result
}

type scan struct {
	Result
	disk files.Disk
	mu   sync.Mutex // guards Result while files are read
}

// readFiles collects the imports, and returns the manifests and other files that show a framework.
func (s *scan) readFiles(ctx context.Context, repository *history.Repository) (manifests []string) {
	queue := make(chan string, queueSize)
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		readers.Go(func() {
			searcher := files.NewSearcher(s.disk, imports.Library)
			for file := range queue {
				if mentions, err := searcher.Contains(ctx, file); mentions {
					s.readImports(ctx, file)
				} else if err != nil {
					s.noteProblem(file, err)
				}
			}
		})
	}
	walker := files.Walker{Unreadable: s.noteProblem}
	walker.File = func(file string) {
		if manifest.Is(file) || isFrameworkFile(file) {
			manifests = append(manifests, file)
		}
		if imports.Reads(file) && ctx.Err() == nil {
			queue <- file
		}
	}
	walker.Link = func(file string) {
		if manifest.Is(file) {
			manifests = append(manifests, file)
		}
	}
	if repository != nil {
		walker.Outer = files.Outer{Root: repository.Root, ExcludeFile: repository.ExcludeFile()}
	}
	walker.Walk(ctx, s.disk)
	close(queue)
	readers.Wait()

	slices.SortStableFunc(s.Imports, func(a, b Import) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	for _, problems := range [][]FileProblem{s.TooLarge, s.Unreadable} {
		slices.SortFunc(problems, func(a, b FileProblem) int { return strings.Compare(a.File, b.File) })
	}
	return manifests
}

func (s *scan) readImports(ctx context.Context, file string) {
	text, err := s.disk.Read(file)
	var uses []imports.Use
	if err == nil {
		uses, err = imports.Find(ctx, file, text)
	}
	if err != nil {
		s.noteProblem(file, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, use := range uses {
		s.Imports = append(s.Imports, Import{use.Entry, file, use.Line})
	}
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
	case errors.Is(err, files.ErrTooLarge):
		s.TooLarge = append(s.TooLarge, problem)
	default:
		s.Unreadable = append(s.Unreadable, problem)
	}
}
