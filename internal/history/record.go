package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"botscent/report"
)

// format is the version of a record's file.
const format = 1

// Key says which runs are the same, so that one replaces the other.
type Key struct {
	Kind report.Kind `json:"kind"`
	// URL is as outputs show it, without credentials, query or fragment.
	URL         string `json:"url"`
	Credentials bool   `json:"credentials,omitempty"`
	// Name tells apart the sites of one list whose keys would be equal.
	Name string `json:"name,omitempty"`
}

func (k Key) fileName() string {
	return digest(fmt.Sprintf("%s\n%s\n%t\n%s", k.Kind, k.URL, k.Credentials, k.Name)) + ".json"
}

// Record is the last run of a key.
type Record struct {
	Format int `json:"store"`
	Key
	// History ends with the last run.
	History []report.Run `json:"history"`
	// Document is that run's result, for report.ReadResult or report.ReadCrawl.
	Document json.RawMessage `json:"document"`
	Kept     Kept            `json:"kept,omitempty"`
	// Path is the file that it was read from.
	Path string `json:"-"`
}

// FileError is a file of the store that cannot be trusted.
type FileError struct {
	Path string
	Err  error
}

func (e *FileError) Error() string {
	if errors.Is(e.Err, report.ErrNewer) {
		return fmt.Sprintf("%s was not read, since %v: update botscent, or delete the file", e.Path, e.Err)
	}
	return fmt.Sprintf("%s is damaged (%v): the next run for its URL replaces it, or delete it", e.Path, e.Err)
}

func (e *FileError) Unwrap() error { return e.Err }

// Load returns the key's record. Its error is fs.ErrNotExist when there is none, or a *FileError.
func (s *Store) Load(key Key) (Record, error) {
	path := filepath.Join(s.results(), key.fileName())
	if _, err := os.Stat(path); err != nil { // also where the store cannot be: saving says so
		return Record{}, fs.ErrNotExist
	}
	return s.readRecord(path)
}

// Records returns every record that can be read, and a *FileError for each that cannot.
func (s *Store) Records() (records []Record, unreadable []error) {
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
		return Record{}, &FileError{path, errors.Unwrap(err)}
	}
	if path == s.loaded.Path && bytes.Equal(data, s.loadedFrom) {
		return s.loaded, nil
	}
	record := Record{Path: path}
	err = json.Unmarshal(data, &record) // it reads on past a field of another type
	switch {
	case record.Format > format || gjson.GetBytes(record.Document, "format").Int() > report.Format:
		return Record{}, &FileError{path, report.ErrNewer}
	case err != nil || record.Format != format || record.fileName() != filepath.Base(path) || !wellFormed(record.History):
		return Record{}, &FileError{path, errors.New("it is not a whole record")}
	default:
		record.History = slices.Clip(record.History) // so that no two callers append to one array
		s.loaded, s.loadedFrom = record, data
		return record, nil
	}
}

func wellFormed(history []report.Run) bool {
	return len(history) > 0 && !slices.ContainsFunc(history, func(run report.Run) bool {
		return !slices.Contains([]report.Verdict{report.Installed, report.Broken, report.Unverified}, run.Verdict)
	})
}
