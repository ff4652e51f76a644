// Package history keeps each project's last results, outside the project, and compares a run with those before it.
//
// A Store (store.go) has a file for each report.Key (key.go), which holds a Record (record.go, save.go). Runs are
// compared as sightings (sighting.go): what a run saw of one subject, with the sources that it had. From them come
// the changes (changes.go), what is kept because no later run tested it again (kept.go), and whether an alert's
// problem is over (settled.go). status.go sums a store up.
package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"
)

// Only the user may read what is stored: it names private pages, and the ledger holds source code.
const (
	FolderMode = 0o700
	FileMode   = 0o600
)

const (
	projectsFolder = "projects"
	resultsFolder  = "results"
	// digestBytes of a SHA-256 name a file: too many to collide, few enough for Windows's paths.
	digestBytes = 12
)

// Store is one project's part of the state folder.
// It is not safe for concurrent use.
type Store struct {
	dir string
	// loaded is the record that was last decoded, and loadedFrom its file's content. Save reads the file again under its lock, and seldom finds it changed.
	loaded     Record
	loadedFrom []byte
	preloading sync.WaitGroup
	// grown says that a record was added since the last Prune.
	grown bool
}

// Open touches no file of the store. Outside a project, give the folder that the command runs in.
func Open(getenv func(string) string, projectDir string) *Store {
	state := getenv("BOTSCENT_STATE_DIR")
	if state == "" {
		state = filepath.Join(xdg.StateHome, "botscent")
	}
	absolute, _ := filepath.Abs(projectDir) // it fails when the current folder is gone, and then any name serves
	resolved, _ := filepath.EvalSymlinks(absolute)
	return &Store{dir: filepath.Join(state, projectsFolder, digest(cmp.Or(resolved, absolute)))}
}

// Dir returns the project's folder in the store, which may not exist yet. Make it with FolderMode.
func (s *Store) Dir() string { return s.dir }

// Lock waits for the lock file at this path, for patience at most. It makes the file's folder first.
func Lock(ctx context.Context, path string, patience time.Duration) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(path), FolderMode); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(FileMode))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return lock, nil
}

func (s *Store) results() string { return filepath.Join(s.dir, resultsFolder) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:digestBytes])
}
