package history

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"botscent/internal/base/safefile"
	"botscent/probe"
	"botscent/report"
)

// format is the version of a record's file. The first kept whole earlier documents, where the second has sightings.
const format = 2

// Record is the last run of a key.
type Record struct {
	Format int `json:"store"`
	report.Key
	// Listing is there when a list has named the site.
	Listing Listing `json:"listing,omitzero"`
	// History ends with the last run.
	History []report.Run  `json:"history"`
	Last    report.Result `json:"document"`
	Kept    Kept          `json:"untested_since,omitzero"`
	// Path is the file that it was read from.
	Path string `json:"-"`
}

// IsNewerThan goes by the files where two runs are of one second, which is as fine as results are timed.
func (r Record) IsNewerThan(other Record) bool {
	if r.Last.RanAt.Equal(other.Last.RanAt) {
		return safefile.Modified(r.Path).After(safefile.Modified(other.Path))
	}
	return r.Last.RanAt.After(other.Last.RanAt)
}

// Listing is a site's place in a list.
type Listing struct {
	Name string `json:"name"`
	// List is the file, and Entry a digest that finds the site in it. Both are empty for a list that cannot be
	// read again, and for a site that was checked by itself while it was paused or after it had left.
	List  string `json:"list,omitempty"`
	Entry string `json:"entry,omitempty"`
	// Paused says that a sweep found the site paused, which also holds for a list that cannot be read again.
	Paused bool `json:"paused,omitempty"`
}

// EntryOf returns the Entry of a listed site, whose key has this Name.
func EntryOf(page *url.URL, keyName string) string {
	return digest(probe.Display(page) + "?" + QueryOf(page) + "\n" + keyName)
}

// untrusted names a file of the store that cannot be read as good, and what to do about it.
func untrusted(path string, err error) error {
	if errors.Is(err, report.ErrNewer) {
		return fmt.Errorf("%s was not read, since %w: update botscent, or delete the file", path, report.ErrNewer)
	}
	return fmt.Errorf("%s is damaged (%w): the next run for its URL replaces it, or delete it", path, err)
}

// Preload begins to decode the key's record, so that Load finds that done.
func (s *Store) Preload(key report.Key) {
	s.preloading.Go(func() { _, _ = s.readRecord(s.pathOf(key)) }) // Load tells of a fault
}

func (s *Store) pathOf(key report.Key) string { return filepath.Join(s.results(), fileOf(key)) }

// Load returns the key's record. Its error is fs.ErrNotExist when there is none; any other names the file.
func (s *Store) Load(key report.Key) (Record, error) {
	s.preloading.Wait()
	path := s.pathOf(key)
	if _, err := os.Stat(path); err != nil { // also where the store cannot be: saving says so
		return Record{}, fs.ErrNotExist
	}
	return s.readRecord(path)
}

// records returns every record that can be read, and an error for each that cannot.
func (s *Store) records() (records []Record, unreadable []error) {
	files, err := os.ReadDir(s.results())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{fmt.Errorf("the store cannot be read: check BOTSCENT_STATE_DIR: %w", err)}
	}
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), ".json") {
			continue
		}
		switch record, err := s.readRecord(filepath.Join(s.results(), file.Name())); {
		case errors.Is(err, fs.ErrNotExist): // another run has just pruned it
		case err != nil:
			unreadable = append(unreadable, err)
		default:
			records = append(records, record)
		}
	}
	return records, unreadable
}

func (s *Store) readRecord(path string) (Record, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Record{}, untrusted(path, errors.Unwrap(err))
	}
	if path == s.loaded.Path && bytes.Equal(data, s.loadedFrom) {
		return s.loaded, nil
	}
	record, err := decode(data)
	if err == nil && fileOf(record.Key) != filepath.Base(path) {
		err = errors.New("it is the record of another URL")
	}
	if err != nil {
		return Record{}, untrusted(path, err)
	}
	record.Path = path
	s.loaded, s.loadedFrom = record, data
	return record, nil
}

// decode reads all of a record of either format, so that a damaged one never shows as good.
func decode(data []byte) (Record, error) {
	var file struct {
		Record
		// KeptRuns are the first format's, newest first, each with the checks that it was kept for.
		KeptRuns []struct {
			Checks []report.ID   `json:"checks"`
			Result report.Result `json:"document"`
		} `json:"kept"`
	}
	err := json.Unmarshal(data, &file, json.WithUnmarshalers(json.UnmarshalFunc(func(document []byte, result *report.Result) (err error) {
		*result, err = report.ReadResult(document)
		return err
	})))
	if gjson.GetBytes(data, "store").Int() > format || errors.Is(err, report.ErrNewer) {
		return Record{}, report.ErrNewer
	}
	record := file.Record
	if err != nil || record.Format < 1 || !record.isWellFormed() {
		return Record{}, errors.New("it is not a whole record")
	}
	if record.Last.Verdict != record.History[len(record.History)-1].Verdict {
		return Record{}, errors.New("its verdict is not that of its last run")
	}
	for _, run := range slices.Backward(file.KeptRuns) {
		earlier := run.Result
		record.Kept = record.Kept.without(earlier).with(earlier)
		record.Kept.Sightings = slices.DeleteFunc(record.Kept.Sightings, func(s sighting) bool {
			return s.RanAt.Equal(earlier.RanAt) && slices.Equal(s.Sources, runOf(earlier).Sources) && !slices.Contains(run.Checks, s.ID)
		})
	}
	if file.KeptRuns != nil {
		record.Kept = record.Kept.without(record.Last)
	}
	return record, nil
}

func (r Record) isWellFormed() bool {
	isOdd := func(run report.Run) bool {
		return !slices.Contains([]report.Verdict{report.Installed, report.Broken, report.Unverified}, run.Verdict)
	}
	return len(r.History) > 0 && !slices.ContainsFunc(r.History, isOdd) &&
		!slices.ContainsFunc(r.Kept.Sightings, func(s sighting) bool { return len(s.Marks) == 0 })
}
