package sitelist

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"botscent/internal/base/redact"
	"botscent/internal/base/safefile"
	"botscent/internal/base/textfile"
)

// The limits are in docs/reference/limits.md. They may grow but never shrink, since stored lists must still open.
const (
	maxBytes   = 2 << 20
	maxSites   = 5000
	maxValue   = 8192
	maxHeaders = 50
	maxRuns    = 1000
	// maxName leaves room for the rest of an issue's title.
	maxName = 200
)

const (
	stdinPath    = "-"
	maxShownPath = 500
)

// Load reads the list at path, or from stdin when path is "-". Every error is the user's to fix,
// and one about the list's content starts with "file:line:".
func Load(path string, stdin io.Reader) (List, error) {
	label := redact.Clean(path, maxShownPath)
	if path == stdinPath {
		label = "stdin"
	}
	data, err := readBounded(path, stdin)
	if err != nil {
		return List{}, unreadable(label, err)
	}
	list, err := parse(data, path)
	if err != nil {
		return List{}, fmt.Errorf("%s:%w", label, err)
	}
	for i, warning := range list.Warnings {
		list.Warnings[i] = label + ":" + warning
	}
	return list, nil
}

// readBounded stops one byte past the limit, so that an endless input is refused at once.
func readBounded(path string, input io.Reader) ([]byte, error) {
	if path != stdinPath {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	return io.ReadAll(io.LimitReader(input, maxBytes+1))
}

func unreadable(label string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: no such file; create it with one URL a line, or name another list", label)
	}
	return fmt.Errorf("%s: cannot be read (%w); name a readable file, or - for standard input", label, safefile.WithoutPath(err))
}

func parse(data []byte, path string) (List, error) {
	// Bytes of another encoding do no harm in a comment. A value that has one is refused later.
	lines := strings.Split(strings.ToValidUTF8(textfile.Decode(data), undecodable), "\n")
	if len(data) > maxBytes {
		return List{}, mistakef(len(lines), "the list is larger than %d MiB; split it into several files", maxBytes>>20)
	}
	if at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(withoutComment(line), "\x00") }); at >= 0 {
		return List{}, mistakef(at+1, "the line has NUL bytes, as UTF-16 without a byte-order mark and spreadsheet files do; save the list as UTF-8 text or CSV")
	}
	for i, line := range lines {
		if strings.HasPrefix(line, "```") { // the fence around a list that was copied from a chat or a manual
			lines[i] = ""
		}
	}
	var (
		sites builder
		err   error
	)
	switch between := separators(path, lines); {
	case between != nil:
		err = readSheet(lines, between, &sites)
	case isYAML(lines):
		err = readYAML(lines, filepath.Dir(path), &sites)
	default:
		err = readPlain(lines, &sites)
	}
	if err == nil && len(sites.Sites) == 0 {
		err = noSites(1)
	}
	if err != nil {
		return List{}, err
	}
	return sites.finished(), nil
}

// isYAML looks at the first line that says anything. No URL starts with YAML's punctuation or
// has a space after its first colon.
func isYAML(lines []string) bool {
	for _, line := range lines {
		if line = withoutComment(line); line == "" {
			continue
		}
		_, afterColon, hasColon := strings.Cut(line, ":")
		return strings.ContainsAny(line[:1], "-{[%&!") || (hasColon && strings.IndexAny(afterColon+" ", " \t\u00a0[{") == 0)
	}
	return false
}
