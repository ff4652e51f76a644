// Package safefile writes files so that a failure leaves the old content in place.
package safefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Options say how a file is written.
type Options struct {
	// Mode is for a new file, less the umask. A file that exists keeps its own.
	Mode fs.FileMode
	// Durable waits until the content has reached the disk.
	Durable bool
	// Inputs are files that must never be replaced.
	Inputs []fs.FileInfo
}

// ErrIsInput says that the file to write is one of the inputs.
var ErrIsInput = errors.New("the command reads that file, and would destroy it")

// Replace gives the file inside root its new content at once, or leaves it as it was.
func Replace(root *os.Root, name string, data []byte, options Options) (err error) {
	old, statErr := root.Stat(name)
	if statErr == nil && options.isInput(old) {
		return ErrIsInput
	}
	draft := draftBeside(name)
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, options.Mode)
	if err != nil {
		return err
	}
	if statErr == nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(data)
	}
	if err == nil && options.Durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft) // the first error is the one to tell
	}
	return err
}

// DraftPrefix starts the name of a file that is still being written. A killed run can leave one.
const DraftPrefix = ".botscent-draft-"

func draftBeside(name string) string {
	return filepath.Join(filepath.Dir(name), DraftPrefix+rand.Text())
}

func (o Options) isInput(file fs.FileInfo) bool {
	for _, input := range o.Inputs {
		if os.SameFile(input, file) {
			return true
		}
	}
	return false
}
