package history

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"botscent/internal/base/safefile"
	"botscent/report"
)

const (
	maxHistory = 100
	// maxRecords has room for the longest site list.
	maxRecords  = 6000
	maxProjects = 200
	// A save takes about a millisecond; lockPatience keeps a stopped process from holding up a check.
	lockRetry    = 2 * time.Millisecond
	lockPatience = 5 * time.Second
	// draftAge is when a half-written file is taken for a killed run's.
	draftAge = time.Hour
)

// Save makes this run the key's last. It leaves a newer release's file alone, and replaces a damaged
// one. It does not wait for the disk: a result that a crash loses comes back with the next run.
// It reads the record that it replaces under the lock, so that runs at once lose nothing.
func (s *Store) Save(key report.Key, listing Listing, result report.Result) error {
	// Repairs hold the user's source code, and the rest can be made again.
	result.Remedies, result.Report, result.Past = nil, "", report.Past{}
	return s.replace(key, func(earlier Record) Record {
		listing.Name = cmp.Or(listing.Name, earlier.Listing.Name)
		runs := append(slices.Clip(earlier.History), report.Run{RanAt: result.RanAt, Verdict: result.Verdict})
		return Record{Key: key, Listing: listing, History: runs[max(len(runs)-maxHistory, 0):], Last: result, Kept: earlier.Kept.with(earlier.Last).without(result)}
	})
}

// Pause keeps the key's record, if it has one, out of the status until its next run.
func (s *Store) Pause(key report.Key) (err error) {
	if record, missing := s.Load(key); missing == nil && !record.Listing.Paused {
		err = s.replace(key, func(earlier Record) Record {
			earlier.Listing.Paused = true
			return earlier
		})
	}
	return err
}

func (s *Store) replace(key report.Key, next func(earlier Record) Record) error {
	lock, err := Lock(context.Background(), filepath.Join(s.results(), "lock"), lockPatience)
	if err != nil {
		return err
	}
	defer lock.Close()

	earlier, err := s.Load(key)
	if errors.Is(err, report.ErrNewer) {
		return err
	}
	s.grown = s.grown || errors.Is(err, fs.ErrNotExist)
	record := next(earlier)
	if record.Format = format; record.History == nil { // it was pruned since Pause read it
		return nil
	}
	var data bytes.Buffer
	data.Grow(len(s.loadedFrom) * 3 / 2) // the encoder wants a quarter free, and growing would take several times a crawl's megabytes
	if err := json.MarshalWrite(&data, record, report.Encoding()); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.results())
	if err != nil {
		return err
	}
	defer root.Close()
	return safefile.Replace(root, fileOf(key), data.Bytes(), safefile.Options{Mode: FileMode})
}

// Prune removes the oldest results past the limits, of this project and of all, if the store has grown. It never removes
// a ledger, which holds the only copy of what a repair replaced. What it cannot remove waits for the next time.
func (s *Store) Prune() {
	if !s.grown {
		return
	}
	s.grown = false
	for _, path := range oldest(matching(s.results(), "*.json"), maxRecords) {
		_ = os.Remove(path)
	}
	for _, path := range matching(s.results(), safefile.DraftPrefix+"*") {
		if time.Since(safefile.Modified(path)) > draftAge {
			_ = os.Remove(path)
		}
	}
	// The pattern takes only names that digest makes, since the user chooses the state folder.
	for _, path := range oldest(matching(filepath.Dir(s.dir), strings.Repeat("[0-9a-f]", 2*digestBytes)+"/"+resultsFolder), maxProjects) {
		_ = os.RemoveAll(path)
		_ = os.Remove(filepath.Dir(path)) // it stays if it has a ledger
	}
}

func matching(folder, pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(folder), pattern)
	for i, path := range paths {
		paths[i] = filepath.Join(folder, path)
	}
	return paths
}

// oldest returns all the paths but the kept newest.
func oldest(paths []string, kept int) []string {
	if len(paths) <= kept {
		return nil
	}
	times := make(map[string]time.Time, len(paths))
	for _, path := range paths {
		times[path] = safefile.Modified(path)
	}
	slices.SortFunc(paths, func(a, b string) int { return times[b].Compare(times[a]) })
	return paths[kept:]
}
