package e2e

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"botscent/internal/base/testkit"
)

const firstRunPage = "../docs/first-run.md"

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	commandLine  = regexp.MustCompile(`(?m)^\$ (.*)$`)
	// varying is what differs between two right runs. A busy machine can also make Chrome wait, or hold a usual port.
	varying = regexp.MustCompile(`\d+ ms\b|runserver.*|[\d-]+ [\d:]+ UTC|(127\.0\.0\.1|localhost):\d+|within a second of the request|\d+s after the request|Chrome waited in real time.*\n`)
)

// section returns the text under a heading of the first run.
func section(t *testing.T, heading string) string {
	_, text, found := strings.Cut(testkit.Read(t, firstRunPage), "\n## "+heading+"\n")
	if !found {
		t.Fatalf("%s has no section %q", firstRunPage, heading)
	}
	text, _, _ = strings.Cut(text, "\n## ")
	return text
}

// followSection runs the commands of a section's console blocks, and requires the output that they show. -update writes it.
func followSection(t *testing.T, heading string, typeIn func(line string) string) {
	shown := section(t, heading)
	got := consoleBlock.ReplaceAllStringFunc(shown, func(block string) string {
		var transcript strings.Builder
		for _, command := range commandLine.FindAllStringSubmatch(block, -1) {
			transcript.WriteString(command[0] + "\n" + typeIn(command[1]))
		}
		return "```console\n" + transcript.String() + "```"
	})
	switch {
	case varying.ReplaceAllString(got, "") == varying.ReplaceAllString(shown, ""):
	case testkit.Updating():
		testkit.Must(t, os.WriteFile(firstRunPage, []byte(strings.Replace(testkit.Read(t, firstRunPage), shown, got, 1)), 0o644))
	default:
		t.Errorf("%s differs; if that is meant, run the test with -update\n%s", firstRunPage, udiff.Unified("shown", "got", shown, got))
	}
}

// typed runs a line in the shell, and returns what a terminal would show.
// A line that ends in & runs until the test ends, and shows its first line of output.
func (s *shell) typed(line string) string {
	output, err := os.CreateTemp(s.t.TempDir(), "") // a daemon would hold a pipe open
	testkit.Must(s.t, err)
	defer output.Close()
	line, inBackground := strings.CutSuffix(line, " &")
	if inBackground {
		line = "exec " + line
	}
	command := exec.Command("sh", "-c", line)
	command.Dir, command.Stdout, command.Stderr = s.dir, output, output
	command.Env = slices.Concat(s.command().Env, []string{"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH") + ":/usr/sbin"})
	testkit.Must(s.t, command.Start())
	if inBackground {
		s.t.Cleanup(func() { _, _ = command.Process.Signal(syscall.SIGTERM), command.Wait() })
		eventually(s.t, line+" to print", func() bool { return strings.HasSuffix(testkit.Read(s.t, output.Name()), "\n") })
	} else {
		_ = command.Wait() // the output tells
	}
	return testkit.Read(s.t, output.Name())
}

func TestFirstRunFindsAndMendsALeak(t *testing.T) {
	const heading = "Find and mend a leak"
	sh := newShell(t)
	sh.dir = shortTempDir(t)
	_, site, _ := net.SplitHostPort(freeAddress(t))
	_, public, _ := net.SplitHostPort(freeAddress(t))
	toFree, toShown := strings.NewReplacer("8000", site, "8080", public), strings.NewReplacer(site, "8000", public, "8080")
	_, config, _ := strings.Cut(section(t, heading), "```nginx\n")
	config, _, _ = strings.Cut(config, "```")
	sh.write("nginx.conf", toFree.Replace(config))
	t.Cleanup(func() { sh.typed(`test ! -e nginx.pid || kill "$(cat nginx.pid)"`) })

	workers := func() []string { return strings.Fields(sh.typed(`test ! -s nginx.pid || pgrep -P "$(cat nginx.pid)"`)) }
	var printed []string
	followSection(t, heading, func(line string) string {
		before := workers()
		output := sh.typed(toFree.Replace(line))
		// A reader types more slowly than nginx reloads.
		eventually(t, "nginx to reload", func() bool {
			return !strings.HasPrefix(line, "kill -HUP") || !slices.ContainsFunc(workers(), func(pid string) bool { return slices.Contains(before, pid) })
		})
		if strings.HasPrefix(line, "botscent check") {
			printed = append(printed, output)
		}
		return toShown.Replace(output)
	})
	// These hold also under -update, which would write down any output.
	if len(printed) != 2 || !strings.Contains(printed[0], "explain cache-leak") || !strings.Contains(printed[1], "pass     cache") {
		t.Errorf("the leak was not found and then mended:\n%s", printed)
	}
}

// The guides show excerpts of the demo, with … for what they leave out.
func TestGuidesShowWhatTheDemoPrints(t *testing.T) {
	guides, err := filepath.Glob("../docs/guides/*.md")
	if err != nil || guides == nil {
		t.Fatal("no guides", err)
	}
	for _, guide := range guides {
		for _, block := range consoleBlock.FindAllStringSubmatch(testkit.Read(t, guide), -1) {
			command, shown, _ := strings.Cut(strings.TrimPrefix(block[1], "$ "), "\n")
			got := newShell(t).typed(command)
			for line := range strings.Lines(shown) {
				if strings.TrimSpace(line) != "…" && !strings.Contains(got, line) {
					t.Errorf("%s: %s does not print %q:\n%s", guide, command, line, got)
				}
			}
		}
	}
}
