package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
)

const searchBufferSize = 64 << 10

// Searcher looks for one ASCII word in many files, in constant memory.
// It is not safe for concurrent use.
type Searcher struct {
	root         Disk
	narrow, wide []byte // wide is the word in UTF-16 of either byte order
	buffer       []byte
}

// NewSearcher returns a Searcher for word in the files that a Walker finds under root.
func NewSearcher(root Disk, word string) *Searcher {
	wide := strings.Join(strings.Split(word, ""), "\x00")
	return &Searcher{root, []byte(word), []byte(wide), make([]byte, searchBufferSize)}
}

// Contains reports whether the file holds the word.
func (s *Searcher) Contains(ctx context.Context, name string) (bool, error) {
	file, err := open(filepath.Join(string(s.root), name))
	if err != nil {
		return false, err
	}
	defer file.Close()
	for kept := 0; ctx.Err() == nil; {
		n, err := file.Read(s.buffer[kept:])
		if errors.Is(err, io.EOF) {
			return false, nil
		}
		if err != nil {
			return false, WithoutPath(err)
		}
		window := s.buffer[:kept+n]
		if bytes.Contains(window, s.narrow) || bytes.IndexByte(window, 0) >= 0 && bytes.Contains(window, s.wide) {
			return true, nil
		}
		// The word may lie across two reads.
		kept = copy(s.buffer, window[max(0, len(window)-len(s.wide)):])
	}
	return false, ctx.Err()
}
