package history

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// Index lists what git tracks, by paths from the top of the repository.
type Index struct {
	tracked []string // sorted
	// LeftOut are the files that a sparse checkout does not put on the disk, sorted.
	LeftOut []string
}

// Index reads the repository's index once. One that cannot be read lists nothing.
func (r *Repository) Index(ctx context.Context) *Index {
	if r.index == nil {
		r.index = &Index{}
		if r.goGit() == nil || !r.index.decode(filepath.Join(r.gitDir, "index")) {
			r.index.list(ctx, program(r.Root))
		}
	}
	return r.index
}

// decode fails on a split or a sparse index, which go-git does not know.
func (x *Index) decode(file string) bool {
	data, err := os.ReadFile(file)
	var decoded index.Index
	if err != nil || index.NewDecoder(bytes.NewReader(data)).Decode(&decoded) != nil {
		return false
	}
	for _, entry := range decoded.Entries {
		x.add(entry.Name, entry.SkipWorktree)
	}
	return true
}

func (x *Index) list(ctx context.Context, git program) {
	listed, _ := git.run(ctx, errProgramFailed, "-c", "core.fsmonitor=false", "ls-files", "-t", "-z")
	for line := range strings.SplitSeq(string(listed), "\x00") {
		if tag, name, ok := strings.Cut(line, " "); ok {
			x.add(name, tag == "S")
		}
	}
}

func (x *Index) add(name string, leftOut bool) {
	if x.tracked = append(x.tracked, name); leftOut {
		x.LeftOut = append(x.LeftOut, name)
	}
}

// Tracks reports whether the index has this file, or a file below this directory.
func (x *Index) Tracks(name string) bool { return holds(x.tracked, name) }

// LeavesOut reports whether a sparse checkout leaves out this file, or a file below this directory.
func (x *Index) LeavesOut(name string) bool { return holds(x.LeftOut, name) }

func holds(sorted []string, name string) bool {
	_, isFile := slices.BinarySearch(sorted, name)
	below, _ := slices.BinarySearch(sorted, name+"/")
	return isFile || below < len(sorted) && strings.HasPrefix(sorted[below], name+"/")
}
