package history

import (
	"encoding/hex"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"botscent/projectscan/internal/files"
)

const (
	shortestID  = 4  // git's own minimum for an abbreviation
	maxTagDepth = 16 // tags of tags
)

// library reads through go-git's storage layer alone. Its root package refuses
// repositories over settings that do not affect reading, and slows start-up.
type library struct {
	refs    *filesystem.Storage
	objects []*filesystem.Storage // the repository's own, then its alternates
}

func openLibrary(gitDir, commonDir string) *library {
	own := storageAt(dotgit.NewRepositoryFilesystem(osfs.New(gitDir), osfs.New(commonDir)))
	opened := &library{refs: own, objects: []*filesystem.Storage{own}}
	// go-git misplaces relative and chained alternates, so they are followed here.
	dirs := []string{filepath.Join(commonDir, "objects")}
	for i := 0; i < len(dirs); i++ {
		text, _ := files.ReadText(filepath.Join(dirs[i], "info", "alternates"))
		for line := range strings.Lines(text) {
			if dir, err := filepath.EvalSymlinks(relativeTo(dirs[i], line)); err == nil && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
				opened.objects = append(opened.objects, storageAt(osfs.New(filepath.Dir(dir))))
			}
		}
	}
	return opened
}

func storageAt(dir billy.Filesystem) *filesystem.Storage {
	options := filesystem.Options{AlternatesFS: memfs.New(), LargeObjectThreshold: files.MaxSize, KeepDescriptors: true}
	return filesystem.NewStorageWithOptions(dir, cache.NewObjectLRUDefault(), options)
}

func (l *library) close() {
	for _, storage := range l.objects {
		_ = storage.Close() // nothing was written
	}
}

// recoverDamage turns a panic over a damaged pack into an error.
func recoverDamage(err *error) {
	if recover() != nil {
		*err = errMissingObject
	}
}

func (l *library) object(id string) (kind string, data []byte, err error) {
	defer recoverDamage(&err)
	for _, storage := range l.objects {
		object, err := storage.EncodedObject(plumbing.AnyObject, plumbing.NewHash(id))
		if err != nil {
			continue
		}
		if object.Size() > files.MaxSize {
			return "", nil, files.ErrTooLarge
		}
		// A truncated file can decode to less than it held, so the id is verified.
		if data, err := contentOf(object); err == nil && plumbing.ComputeHash(object.Type(), data).String() == id {
			return object.Type().String(), data, nil
		}
	}
	return "", nil, errMissingObject
}

func contentOf(object plumbing.EncodedObject) ([]byte, error) {
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}

// resolve reads a ref or an id, followed by any of ~N, ^N, ^{} and ^{commit}.
func (l *library) resolve(revision string, shallow bool) (id string, err error) {
	defer recoverDamage(&err)
	revision = strings.NewReplacer("^{commit}", "", "^{}", "").Replace(revision)
	if strings.ContainsAny(revision, "{:") {
		return "", errors.Join(ErrUnknownRevision, errNeedsProgram)
	}
	end := strings.IndexAny(revision+"~", "~^")
	if id, err = l.named(revision[:end]); err != nil {
		return "", err
	}
	id, commit, err := l.peel(id)
	for steps := revision[end:]; err == nil && steps != ""; {
		var parent, generations int
		if parent, generations, steps, err = nextStep(steps); err != nil {
			break
		}
		for ; err == nil && generations > 0; generations-- {
			parents := headers(commit, "parent")
			if parent > len(parents) {
				return "", ErrUnknownRevision
			}
			if id, commit, err = l.peel(parents[parent-1]); err != nil && shallow {
				return "", ErrUnknownRevision
			}
		}
	}
	return id, err
}

// nextStep reads one ~N or ^N: which parent to take, and how many times.
func nextStep(steps string) (parent, generations int, rest string, err error) {
	rest = strings.TrimLeft(steps[1:], "0123456789")
	n := 1
	if digits := steps[1 : len(steps)-len(rest)]; digits != "" {
		n, err = strconv.Atoi(digits)
	}
	switch {
	case err == nil && steps[0] == '~':
		return 1, n, rest, nil
	case err == nil && steps[0] == '^':
		return n, min(n, 1), rest, nil
	}
	return 0, 0, "", ErrUnknownRevision
}

func (l *library) named(name string) (string, error) {
	if name == "@" {
		name = "HEAD"
	}
	for _, rule := range plumbing.RefRevParseRules {
		full := plumbing.ReferenceName(strings.Replace(rule, "%s", name, 1))
		if ref, err := storer.ResolveReference(l.refs, full); err == nil && !ref.Hash().IsZero() {
			return ref.Hash().String(), nil
		}
	}
	return l.abbreviated(strings.ToLower(name))
}

func (l *library) abbreviated(prefix string) (string, error) {
	wholeBytes, err := hex.DecodeString(prefix[:len(prefix)&^1])
	if err != nil || len(prefix) < shortestID {
		return "", ErrUnknownRevision
	}
	var ids []string
	for _, storage := range l.objects {
		hashes, _ := storage.HashesWithPrefix(wholeBytes)
		for _, hash := range hashes {
			if id := hash.String(); strings.HasPrefix(id, prefix) && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	if len(ids) != 1 {
		return "", ErrUnknownRevision
	}
	return ids[0], nil
}

// peel follows tags to a commit.
func (l *library) peel(id string) (string, []byte, error) {
	for range maxTagDepth {
		kind, data, err := l.object(id)
		if err != nil || kind == "commit" {
			return id, data, err
		}
		target := headers(data, "object")
		if kind != "tag" || len(target) == 0 {
			break
		}
		id = target[0]
	}
	return "", nil, ErrUnknownRevision
}

// headers returns the values of one header of a commit or a tag.
func headers(object []byte, name string) (values []string) {
	head, _, _ := strings.Cut(string(object), "\n\n")
	for line := range strings.SplitSeq(head, "\n") {
		if value, ok := strings.CutPrefix(line, name+" "); ok {
			values = append(values, value)
		}
	}
	return values
}
