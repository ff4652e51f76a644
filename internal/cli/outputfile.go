package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"botscent/internal/base/safefile"
	"botscent/internal/catalog"
	"botscent/internal/run"
)

// markWithin is how near to its start a file of ours has its mark.
const markWithin = 1024

// outputFile is the value of a flag that names a file to write; without a path it writes nothing.
type outputFile struct {
	flag, path string
	// mark tells an earlier output from a source file of the same name.
	mark string
	// options have the files that it must not replace.
	options safefile.Options
}

func (f *outputFile) define(cmd *cobra.Command, flag, usage, mark string) {
	f.flag, f.mark, f.options.Mode = flag, mark, 0o666
	parsed(cmd, flag, usage, into(&f.path))
}

// spare takes a path, or - for standard input.
func (f *outputFile) spare(system System, path string) {
	input, err := os.Stat(path)
	if stdin, isFile := system.Stdin.(*os.File); path == "-" && isFile {
		input, err = stdin.Stat()
	}
	if err == nil {
		f.options.Inputs = append(f.options.Inputs, input)
	}
}

// try finds out before the run whether the file can be written, and leaves one that exists as it is.
func (f *outputFile) try(jobs []run.Job) error {
	if f.path == "" {
		return nil
	}
	if f.isSourceOf(jobs) {
		return f.refuse(safefile.ErrIsInput)
	}
	return f.refuse(safefile.Try(f.path, f.options))
}

func (f *outputFile) namesFolder() bool {
	return f.path != "" && os.IsPathSeparator(f.path[len(f.path)-1])
}

// inside returns a file of the folder that the flag names.
func (f outputFile) inside(name string) *outputFile {
	f.path += name
	return &f
}

// tryOwn is try for a file whose name the user did not choose, so that only one of ours may be replaced.
func (f *outputFile) tryOwn(jobs []run.Job) error {
	if _, err := os.Stat(f.path); err == nil && !f.wroteIt(f.path) {
		return fmt.Errorf("--%s would replace %s, which botscent did not write: name another folder", f.flag, f.path)
	}
	return f.try(jobs)
}

// isSourceOf reports whether the file is one that a project's scan reads, such as its index.html.
func (f *outputFile) isSourceOf(jobs []run.Job) bool {
	target := resolved(f.path)
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || f.wroteIt(target) {
		return false
	}
	for _, job := range jobs {
		if job.Opened == nil {
			continue
		}
		inside, err := filepath.Rel(resolved(job.Opened.Dir()), target)
		if err == nil && filepath.IsLocal(inside) && catalog.Scanner().Reads(filepath.ToSlash(inside)) {
			return true
		}
	}
	return false
}

func (f *outputFile) wroteIt(path string) bool {
	return readPage(path, func(content io.Reader) bool {
		start, _ := io.ReadAll(io.LimitReader(content, markWithin))
		return bytes.Contains(start, []byte(f.mark))
	})
}

func (f *outputFile) write(render func(io.Writer) error) error {
	if f.path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return f.refuse(err)
	}
	return f.refuse(safefile.Write(f.path, content.Bytes(), f.options))
}

func (f *outputFile) refuse(err error) error {
	if err != nil {
		return fmt.Errorf("--%s %s: %w: name a file that can be written", f.flag, f.path, err)
	}
	return nil
}
