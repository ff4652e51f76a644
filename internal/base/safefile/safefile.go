// Package safefile writes files so that a failure leaves the old content in place, and a success
// changes nothing but the content. safefile.go replaces a file through a draft beside it, owner.go
// says whose a file is, and output.go writes to a path that the user named.
package safefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Options say how a file is written.
type Options struct {
	// Mode is for a new file, less the umask. A file that exists keeps its own.
	Mode fs.FileMode
	// Durable waits until the content has reached the disk.
	Durable bool
	// OnlyThisName leaves the old content to the other names of a hard link.
	OnlyThisName bool
	// OneOfMany leaves the drafts of killed runs to the last Write to its folder, since looking for them reads all of it.
	OneOfMany bool
	// Inputs are files that must never be replaced.
	Inputs []fs.FileInfo
}

// ErrIsInput says that the file to write is one of the inputs.
var ErrIsInput = errors.New("the command reads that file, and would destroy it")

// Replace gives the file inside root its new content at once, or leaves it as it was. A file that
// a new one cannot stand in for, since it has other names or is another user's, is written in place.
func Replace(root *os.Root, name string, data []byte, options Options) error {
	old, statErr := root.Stat(name)
	if statErr == nil && options.isInput(old) {
		return ErrIsInput
	}
	drafting := folderLock(filepath.Join(root.Name(), filepath.Dir(name)))
	_, _ = drafting.TryRLock() // it only keeps RemoveDrafts away
	defer drafting.Close()
	draft := draftBeside(name)
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, options.Mode)
	if err != nil {
		return err
	}
	inPlace := false
	if statErr == nil {
		inPlace = HasOtherNames(old) && !options.OnlyThisName || imitate(file, filepath.Join(root.Name(), name), old) != nil
	} else {
		inherit(root, draft)
	}
	if err = fill(file, data, options); err == nil && !inPlace {
		if err = root.Rename(draft, name); err == nil {
			return nil
		}
	}
	_ = root.Remove(draft) // the first error is the one to tell
	if err != nil {
		return err
	}
	// The draft has shown that the disk has room.
	if file, err = root.OpenFile(name, os.O_WRONLY, 0); err != nil {
		return err
	}
	return fill(file, data, options)
}

// fill makes data the whole content of the file, and closes it.
func fill(file *os.File, data []byte, options Options) error {
	_, err := file.Write(data)
	if err == nil {
		err = file.Truncate(int64(len(data)))
	}
	if err == nil && options.Durable {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func (o Options) isInput(file fs.FileInfo) bool {
	return slices.ContainsFunc(o.Inputs, func(input fs.FileInfo) bool { return os.SameFile(input, file) })
}

// DraftPrefix starts the name of a file that is still being written. A killed run can leave one.
const DraftPrefix = ".botscent-draft-"

// draftAge is when a draft is taken for a killed run's, where a folder cannot be locked.
const draftAge = time.Minute

func draftBeside(name string) string {
	return filepath.Join(filepath.Dir(name), DraftPrefix+rand.Text())
}

func folderLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

// RemoveDrafts removes those that killed runs left in a folder of root. What stays waits for the next time.
func RemoveDrafts(root *os.Root, dir string) {
	entries, _ := fs.ReadDir(root.FS(), dir)
	lock := folderLock(filepath.Join(root.Name(), dir))
	defer lock.Close()
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), DraftPrefix) || !entry.Type().IsRegular() {
			continue
		}
		nobodyWrites, _ := lock.TryLock()
		if info, err := entry.Info(); err == nil && (nobodyWrites || time.Since(info.ModTime()) > draftAge) {
			_ = root.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Modified returns a file's time, which is zero if there is no such file.
func Modified(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// WithoutPath returns the cause of an error of the os package, so that a message need not show the layout of the user's disk.
func WithoutPath(err error) error {
	if inFile, ok := errors.AsType[*fs.PathError](err); ok {
		return inFile.Err
	}
	if inRename, ok := errors.AsType[*os.LinkError](err); ok {
		return inRename.Err
	}
	return err
}
