// Package scratch makes temporary folders that a later run removes if this one is killed.
package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	prefix   = "botscent-"
	lockName = "in-use.lock"
	// readyName appears once the lock is held, so that a folder is never taken while it is being made.
	readyName = "in-use"
)

// Folder is a temporary folder, locked for as long as this process has it.
type Folder struct {
	Path  string
	lock  *flock.Flock
	swept chan struct{}
}

// Make makes a folder in parent, and removes in the background those that killed runs of this user left there.
func Make(parent string) (*Folder, error) {
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	folder := &Folder{path, flock.New(filepath.Join(path, lockName)), make(chan struct{})}
	if folder.lock.Lock() == nil { // where there are no locks, the folder is just never swept
		_ = os.WriteFile(filepath.Join(path, readyName), nil, 0o600)
	}
	go func() {
		defer close(folder.swept)
		sweep(parent)
	}()
	return folder, nil
}

// Remove may be called again after an error.
func (f *Folder) Remove() error {
	<-f.swept
	return errors.Join(f.lock.Close(), os.RemoveAll(f.Path))
}

func sweep(parent string) {
	entries, _ := os.ReadDir(parent) // what cannot be swept is no reason to stop a check
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		if ready, err := os.Lstat(filepath.Join(path, readyName)); err != nil || !isOurs(ready) {
			continue
		}
		lock := flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDONLY))
		if abandoned, _ := lock.TryLock(); abandoned {
			_ = lock.Close()
			_ = os.RemoveAll(path)
		}
	}
}
