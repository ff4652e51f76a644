package install

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"botscent/internal/base/scratch"
)

const (
	// PackLine is the command with which Script gets the package.
	PackLine = "npm pack " + library
	// maxUnpacked is far more than the whole package.
	maxUnpacked = 64 << 20
)

// Script returns the script build from the npm package, and installs nothing. The project's .npmrc counts.
func Script(ctx context.Context, project string) ([]byte, error) {
	folder, err := scratch.Make(os.TempDir())
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Remove() }() // a later run removes what stays
	if settings, err := os.ReadFile(filepath.Join(project, ".npmrc")); err == nil {
		// The manifest makes npm take the folder for a project.
		if err := errors.Join(os.WriteFile(filepath.Join(folder.Path, ".npmrc"), settings, 0o600), os.WriteFile(filepath.Join(folder.Path, packageJSON), []byte("{}"), 0o600)); err != nil {
			return nil, err
		}
	}
	if err := run(ctx, folder.Path, "npm", "pack", library); err != nil {
		return nil, err
	}
	archives, _ := filepath.Glob(filepath.Join(folder.Path, "*.tgz"))
	if len(archives) != 1 {
		return nil, fmt.Errorf("`%s` gave no archive: run it yourself to see why", PackLine)
	}
	script, err := fileIn(archives[0], "package/dist/botscent.js")
	if err != nil {
		return nil, fmt.Errorf("what `%s` gave has no dist/botscent.js (%w): see that npm's registry has the library", PackLine, err)
	}
	return script, nil
}

func fileIn(archive, name string) ([]byte, error) {
	file, err := os.Open(archive)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	for entries := tar.NewReader(io.LimitReader(unpacked, maxUnpacked)); ; {
		entry, err := entries.Next()
		if err != nil {
			return nil, err
		}
		if entry.Name == name && entry.Typeflag == tar.TypeReg {
			return io.ReadAll(entries)
		}
	}
}
