package files

import (
	"bytes"
	"context"
	"errors"
	"io"

	"golang.org/x/text/transform"

	"botscent/internal/base/safefile"
	"botscent/internal/base/textfile"
)

const searchBufferSize = 64 << 10

// Searcher looks for one word in many files, in constant memory. It is not safe for concurrent use.
type Searcher struct {
	root      Disk
	word      []byte
	decoder   transform.Transformer
	raw, text []byte
}

// NewSearcher returns a Searcher for word in the files that a Walker finds under root.
func NewSearcher(root Disk, word string) *Searcher {
	// Decoding triples the bytes at most.
	return &Searcher{root, []byte(word), textfile.NewDecoder(), make([]byte, searchBufferSize), make([]byte, 3*searchBufferSize+len(word))}
}

// Contains reports whether the file's text holds the word.
func (s *Searcher) Contains(ctx context.Context, name string) (bool, error) {
	file, err := openToSearch(string(s.root) + "/" + name)
	if err != nil {
		return false, safefile.WithoutPath(err)
	}
	defer file.Close()
	s.decoder.Reset()
	for undecoded, kept := 0, 0; ctx.Err() == nil; {
		n, err := file.Read(s.raw[undecoded:])
		if err != nil && !errors.Is(err, io.EOF) {
			return false, safefile.WithoutPath(err)
		}
		raw := s.raw[:undecoded+n]
		isLast := len(raw) < len(s.raw) // a regular file fills the buffer until it ends
		written, used, _ := s.decoder.Transform(s.text[kept:], raw, isLast)
		window := s.text[:kept+written]
		if found := bytes.Contains(window, s.word); found || isLast {
			return found, nil
		}
		// A character, or the word, may lie across two reads.
		undecoded, kept = copy(s.raw, raw[used:]), copy(s.text, window[max(0, len(window)-len(s.word)):])
	}
	return false, ctx.Err()
}
