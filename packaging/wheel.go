package main

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"strings"

	"botscent/internal/cli"
)

// wheelName is the distribution. On PyPI, "botscent" is the library.
const wheelName = "botscent-check"

//go:embed wheel/README.md
var wheelReadme []byte

// platformWheel holds the binary as a script, which an installer puts on the environment's PATH.
// It has nothing to import, so nothing of it can hide the library.
func platformWheel(platform target, binary, licences []byte) (artefact, error) {
	stem := strings.ReplaceAll(wheelName, "-", "_") + "-" + cli.Version
	info := stem + ".dist-info/"
	metadata := fmt.Appendf(nil, "Metadata-Version: 2.4\nName: %s\nVersion: %s\nSummary: %s\nLicense-File: %s\nDescription-Content-Type: text/markdown\n\n%s",
		wheelName, cli.Version, summary, noticesName, wheelReadme)
	format := []byte("Wheel-Version: 1.0\nGenerator: botscent packaging\nRoot-Is-Purelib: false\n")
	for tag := range strings.SplitSeq(platform.wheelTags, ".") {
		format = fmt.Appendf(format, "Tag: py3-none-%s\n", tag)
	}
	members := []member{
		{stem + ".data/scripts/" + platform.binaryName(), executable, binary},
		{info + "licenses/" + noticesName, plain, licences},
		{info + "METADATA", plain, metadata},
		{info + "WHEEL", plain, format},
	}
	content, err := zipped(append(members, wheelRecord(info+"RECORD", members))...)
	return artefact{stem + "-py3-none-" + platform.wheelTags + ".whl", content}, err
}

// wheelRecord lists each file with its hash and size, and itself without.
func wheelRecord(path string, members []member) member {
	var lines []byte
	for _, file := range members {
		hash := sha256.Sum256(file.content)
		lines = fmt.Appendf(lines, "%s,sha256=%s,%d\n", file.path, base64.RawURLEncoding.EncodeToString(hash[:]), len(file.content))
	}
	return member{path, plain, fmt.Appendf(lines, "%s,,\n", path)}
}
