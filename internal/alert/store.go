package alert

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"botscent/internal/base/safefile"
	"botscent/internal/history"
)

const (
	// format is the version of a state's file.
	format = 1
	// lockPatience outlasts another run's delivery, unless that one waits for a rate limit.
	lockPatience = 5 * time.Minute
	lockSuffix   = ".lock"
	// maxIdle is when the state of a list that nobody sweeps any more is removed.
	maxIdle = 400 * 24 * time.Hour
)

// Store keeps a file for each list and destination, so that each is told everything once.
type Store struct {
	// Dir is the project's folder in the state folder. Without one, nothing is read or kept.
	Dir string
	// List is the absolute path of the site list.
	List string
	// IsPiped says that the list is no file. Other lists then share its state, so no site counts as having left.
	IsPiped bool
	// Warn says on stderr what is wrong with the store, which never stops an alert.
	Warn func(format string, args ...any)
}

// Saved is a destination's file. Other runs wait for it until it is closed.
type Saved[Message any] struct {
	Format int `json:"alerts"`
	State
	// Undelivered is what the destination could not be told, oldest first.
	Undelivered []Message `json:"undelivered,omitempty"`
	// IsNew says that no earlier run left a state that can be read.
	IsNew bool `json:"-"`

	store Store
	path  string
	lock  *flock.Flock
}

// Open reads the state of the destination with this name. Where the store cannot be used, that state is Forgetful.
// A dry run takes no lock, and saves nothing.
func Open[Message any](ctx context.Context, run Run, destination string) *Saved[Message] {
	saved := &Saved[Message]{Format: format, IsNew: true, store: run.Store}
	if saved.Forgetful = run.Store.Dir == ""; saved.Forgetful {
		return saved
	}
	digest := sha256.Sum256([]byte(destination + "\n" + run.Store.List))
	saved.path = filepath.Join(run.Store.Dir, "alerts", fmt.Sprintf("%x.json", digest[:12]))
	if !run.Dry {
		var err error
		if saved.lock, err = history.Lock(ctx, saved.path+lockSuffix, lockPatience); err != nil {
			saved.cannotSave(err)
			return saved
		}
	}
	saved.read()
	return saved
}

func (s *Saved[Message]) read() {
	data, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	var file Saved[Message]
	if err == nil {
		err = json.Unmarshal(data, &file) // it reads on past a field of another type
	}
	switch {
	case file.Format > format:
		s.store.Warn("warning: %s was not read, since a newer release wrote it: update botscent, or delete the file", s.path)
		s.Forgetful = true
	case err != nil || file.Format != format:
		s.store.Warn("warning: %s is damaged, so open alerts may be told again: the next run without --dry replaces it", s.path)
	default:
		s.State, s.Undelivered, s.IsNew = file.State, file.Undelivered, false
	}
}

// Save makes this the state that the next run starts from, and reports whether it could.
func (s *Saved[Message]) Save(next State, undelivered []Message) bool {
	if s.lock == nil || s.Forgetful {
		return false
	}
	data, err := json.Marshal(Saved[Message]{Format: format, State: next, Undelivered: undelivered})
	if err == nil {
		err = safefile.Write(s.path, data, safefile.Options{Mode: history.FileMode, Durable: true})
	}
	if err != nil {
		s.cannotSave(err)
	}
	return err == nil
}

func (s *Saved[Message]) cannotSave(err error) {
	s.store.Warn("warning: the state of the alerts cannot be kept: point BOTSCENT_STATE_DIR at a folder that you can write to: %v", err)
	s.Forgetful = true
}

// Close lets the next run in, after removing the files that have lain idle.
func (s *Saved[Message]) Close() {
	if s.lock == nil {
		return
	}
	defer s.lock.Close()
	folder := filepath.Dir(s.path)
	files, _ := os.ReadDir(folder) // what is not removed now is the next time
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		if info, err := file.Info(); err == nil && path != s.path && filepath.Ext(path) != lockSuffix && time.Since(info.ModTime()) > maxIdle {
			_, _ = os.Remove(path), os.Remove(path+lockSuffix)
		}
	}
}
