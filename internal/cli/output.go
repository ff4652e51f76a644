package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"botscent/report"
)

// formatFlags choose how one result is printed.
type formatFlags struct {
	json, block bool
}

func (f *formatFlags) define(flags *pflag.FlagSet) {
	flags.BoolVar(&f.json, "json", false, "print the result as one JSON object")
	flags.BoolVar(&f.block, "report", false, "add a block to paste into an issue")
}

func (f formatFlags) print(system System, result report.Result) error {
	switch {
	case f.json:
		return outputError(result.WriteJSON(system.Stdout, f.block))
	case f.block:
		return system.print(result.Text(system.style()) + "\n" + result.Block())
	default:
		return system.print(result.Text(system.style()))
	}
}

// junitFile is the value of --junit; "" writes nothing.
type junitFile string

func (j *junitFile) define(flags *pflag.FlagSet) {
	parsed(flags, "junit", "also write the checks to this `file` as JUnit XML", text((*string)(j)))
}

// try finds out before the run whether the file can be written, and leaves one that exists as it is.
func (j junitFile) try() error {
	if j == "" {
		return nil
	}
	path := string(j)
	info, statErr := os.Stat(path)
	if statErr == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil // opening a pipe twice would end its reader
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return j.refuse(err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return j.refuse(err)
	}
	err = file.Close()
	if _, linkErr := os.Readlink(path); errors.Is(statErr, fs.ErrNotExist) && linkErr != nil {
		err = errors.Join(err, os.Remove(path))
	}
	return j.refuse(err)
}

func (j junitFile) write(sites []report.Site) error {
	if j == "" {
		return nil
	}
	var xml bytes.Buffer
	if err := report.WriteJUnit(&xml, sites); err != nil {
		return j.refuse(err)
	}
	return j.refuse(os.WriteFile(string(j), xml.Bytes(), 0o666))
}

func (j junitFile) refuse(err error) error {
	if err != nil {
		return fmt.Errorf("--junit: %w: name a file that can be written", err)
	}
	return nil
}
