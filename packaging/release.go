package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"botscent/internal/cli"
)

const (
	checksumsName = "SHA256SUMS"
	summary       = "Verifies a Botscent install from outside"
)

// artefact is one file of a release.
type artefact struct {
	name    string
	content []byte
}

// writeRelease writes nothing until every target has built, so a failure leaves no mix of two builds.
func writeRelease(ctx context.Context, out string, chosen []target, progress io.Writer) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return fmt.Errorf("-out: %w", err)
	}
	launcher, err := launcherTarball()
	if err != nil {
		return err
	}
	release := []artefact{launcher}
	for _, platform := range chosen {
		fmt.Fprintln(progress, "building", platform)
		binary, err := compile(ctx, platform)
		if err != nil {
			return err
		}
		licences, err := notices(ctx, platform)
		if err != nil {
			return err
		}
		for _, pack := range []func(target, []byte, []byte) (artefact, error){platformArchive, platformTarball, platformWheel} {
			packed, err := pack(platform, binary, licences)
			if err != nil {
				return err
			}
			release = append(release, packed)
		}
	}
	for _, file := range append(release, checksums(release)) {
		path := filepath.Join(out, file.name)
		if err := os.WriteFile(path, file.content, plain); err != nil {
			return err
		}
		fmt.Fprintln(progress, "wrote", path)
	}
	return nil
}

func platformArchive(platform target, binary, licences []byte) (artefact, error) {
	pack, extension := tarGzip, "tar.gz"
	if platform.isWindows() {
		pack, extension = zipped, "zip"
	}
	content, err := pack(member{platform.binaryName(), executable, binary}, member{noticesName, plain, licences})
	return artefact{fmt.Sprintf("botscent_%s_%s_%s.%s", cli.Version, platform.goos, platform.goarch, extension), content}, err
}

// checksums is in the format that sha256sum -c reads.
func checksums(files []artefact) artefact {
	var lines []byte
	for _, file := range files {
		lines = fmt.Appendf(lines, "%x  %s\n", sha256.Sum256(file.content), file.name)
	}
	return artefact{checksumsName, lines}
}
