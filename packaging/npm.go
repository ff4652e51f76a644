package main

import (
	_ "embed"
	"encoding/json"

	"botscent/internal/cli"
)

// launcherName is the package and its command. On npm, "botscent" is the library.
const launcherName = "botscent-cli"

const launcherPath = "bin/" + launcherName + ".js"

var (
	//go:embed npm/launcher.js
	launcherScript []byte
	//go:embed npm/README.md
	launcherReadme []byte
)

// manifest is a package.json. It has no scripts, so an install runs no code.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	Bin         map[string]string `json:"bin,omitempty"`
	Engines     map[string]string `json:"engines,omitempty"`
	// Binaries names the platforms' packages. They are no dependencies, which an install would look for in a registry.
	Binaries []string `json:"binaries,omitempty"`
	OS       []string `json:"os,omitempty"`
	CPU      []string `json:"cpu,omitempty"`
	// PreferUnplugged has Yarn unpack the package, since a binary cannot run from a zip.
	PreferUnplugged bool `json:"preferUnplugged,omitempty"`
}

// npmName is the name that the launcher works out from process.platform and process.arch.
func (t target) npmName() string { return launcherName + "-" + t.nodeOS + "-" + t.nodeCPU }

// launcherTarball names every platform, so it is the same file whichever ones are built.
func launcherTarball() (artefact, error) {
	var platforms []string
	for _, platform := range targets {
		platforms = append(platforms, platform.npmName())
	}
	return npmTarball(manifest{
		Name:        launcherName,
		Version:     cli.Version,
		Description: summary,
		Bin:         map[string]string{launcherName: launcherPath},
		Engines:     map[string]string{"node": ">=18"},
		Binaries:    platforms,
	}, member{launcherPath, executable, launcherScript}, member{"README.md", plain, launcherReadme})
}

func platformTarball(platform target, binary, licences []byte) (artefact, error) {
	return npmTarball(manifest{
		Name:            platform.npmName(),
		Version:         cli.Version,
		Description:     "The " + platform.String() + " binary that " + launcherName + " runs",
		OS:              []string{platform.nodeOS},
		CPU:             []string{platform.nodeCPU},
		PreferUnplugged: true,
	}, member{"bin/" + platform.binaryName(), executable, binary}, member{noticesName, plain, licences})
}

// npmTarball has the name and layout that npm pack gives, so that a release needs only Go.
func npmTarball(about manifest, files ...member) (artefact, error) {
	encoded, err := json.MarshalIndent(about, "", "  ")
	if err != nil {
		return artefact{}, err
	}
	members := append([]member{{"package.json", plain, append(encoded, '\n')}}, files...)
	for i := range members {
		members[i].path = "package/" + members[i].path
	}
	content, err := tarGzip(members...)
	return artefact{about.Name + "-" + about.Version + ".tgz", content}, err
}
