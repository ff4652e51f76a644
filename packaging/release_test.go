package main

import (
	"archive/zip"
	"bytes"
	"debug/buildinfo"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli"
)

const (
	hostArchive  = "botscent_" + cli.Version + "_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"
	launcherFile = "botscent-cli-" + cli.Version + ".tgz"
)

func hostPlatformFile(t *testing.T) string {
	return hostTarget(t).npmName() + "-" + cli.Version + ".tgz"
}

func TestChecksumsCoverEveryFileAndCatchAChange(t *testing.T) {
	dir := t.TempDir()
	testkit.Must(t, os.CopyFS(dir, os.DirFS(released(t, "."))))
	entries, err := os.ReadDir(dir)
	testkit.Must(t, err)
	if len(entries) != 5 {
		t.Errorf("want an archive, two tarballs, a wheel and the checksums, got %v", entries)
	}
	verified := finish(t, program(t, dir, "sha256sum", "--strict", "-c", "SHA256SUMS"))
	for _, name := range []string{hostArchive, launcherFile, hostPlatformFile(t), hostWheel(t)} {
		verified.want(t, 0, name+": OK", "")
	}

	writeFile(t, filepath.Join(dir, hostArchive), "changed")
	finish(t, program(t, dir, "sha256sum", "-c", "SHA256SUMS")).want(t, 1, hostArchive+": FAILED", "")
}

func TestASecondBuildGivesTheSameBytes(t *testing.T) {
	first := testkit.Read(t, released(t, checksumsName))
	out := t.TempDir()
	again := goRunPackaging("-out", out, "-only", hostTarget(t).String())
	again.Env = append(again.Env, "TZ=Asia/Tokyo", "GOFLAGS=-tags=stray")
	finish(t, again).want(t, 0, checksumsName, "")
	if second := testkit.Read(t, filepath.Join(out, checksumsName)); second != first {
		t.Errorf("the first build:\n%sthe second:\n%s", first, second)
	}
}

func TestBinaryNeedsNoCLibraryAndHoldsNoLocalPath(t *testing.T) {
	info, err := buildinfo.ReadFile(installArchive(t))
	testkit.Must(t, err)
	for _, setting := range []debug.BuildSetting{{Key: "CGO_ENABLED", Value: "0"}, {Key: "-trimpath", Value: "true"}} {
		if !slices.Contains(info.Settings, setting) {
			t.Errorf("want %v among %v", setting, info.Settings)
		}
	}
}

func TestEveryLinkedModuleHasItsNotice(t *testing.T) {
	installed := installArchive(t)
	info, err := buildinfo.ReadFile(installed)
	testkit.Must(t, err)
	text := testkit.Read(t, filepath.Join(filepath.Dir(installed), noticesName))
	for _, module := range info.Deps {
		if !strings.Contains(text, "\n"+module.Path+" "+module.Version+"\n") {
			t.Errorf("no notice for %s", module.Path)
		}
	}
	packed := testkit.Read(t, filepath.Join(installTarballs(t, released(t, hostPlatformFile(t))), "node_modules", hostTarget(t).npmName(), noticesName))
	if packed != text || !strings.Contains(text, "The Go Authors") {
		t.Error("the tarball's notices differ from the archive's, or Go's own is missing")
	}
}

func TestWindowsGetsAZipWithAnExe(t *testing.T) {
	windows, err := findTarget("windows/arm64")
	testkit.Must(t, err)
	archive, err := platformArchive(windows, []byte("the binary"), nil)
	testkit.Must(t, err)
	if want := "botscent_" + cli.Version + "_windows_arm64.zip"; archive.name != want {
		t.Errorf("want %s, got %s", want, archive.name)
	}
	files, err := zip.NewReader(bytes.NewReader(archive.content), int64(len(archive.content)))
	testkit.Must(t, err)
	if content, err := fs.ReadFile(files, "botscent.exe"); string(content) != "the binary" {
		t.Errorf("botscent.exe holds %q: %v", content, err)
	}
}

func TestUnknownTargetListsTheKnownOnes(t *testing.T) {
	const known = "linux/amd64, linux/arm64, darwin/amd64, darwin/arm64, windows/amd64, windows/arm64"
	if _, err := findTarget("macos/arm64"); err == nil || !strings.Contains(err.Error(), known) {
		t.Errorf("want an error that lists %s, got %v", known, err)
	}
}

func TestFailedBuildWritesNothing(t *testing.T) {
	out := t.TempDir()
	err := writeRelease(t.Context(), out, []target{{goos: "nowhere", goarch: "amd64"}}, t.Output())
	if err == nil || !strings.Contains(err.Error(), "go build for nowhere/amd64") {
		t.Errorf("want an error that names the target, got %v", err)
	}
	if left, _ := os.ReadDir(out); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
