package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const (
	// nextPairs is the number of pairs for each page, and clockRuns that of the checks whose clock is counted.
	nextPairs, clockRuns = 5, 15
	nextProgram          = "node_modules/next/dist/bin/next"
)

// hydrated times the pages of a built Next.js application, with the browser that the command picks.
func (b bench) hydrated() error {
	app := filepath.Join(b.folder, "apps", "storefront")
	if err := buildStorefront(app); err != nil {
		return err
	}
	address, stop, err := serveNext(app)
	if err != nil {
		return err
	}
	defer stop()
	fmt.Println("Next.js, built, with links and web-vitals")
	for _, page := range []struct{ name, path string }{{"with an image", "/"}, {"with a spinner", "/offers"}} {
		check := b.ours("check", address+page.path, "--require", "server-half,page-script,probes")
		if err := b.countClock(page.name, check); err != nil {
			return err
		}
		if err := b.compare(page.name, nextPairs, check, "--real-time", append(slices.Clone(check), "--real-time")); err != nil {
			return err
		}
	}
	return nil
}

// buildStorefront takes its packages and the library's stand-in from the application of the tests.
func buildStorefront(app string) error {
	library := filepath.Join(app, "..", "library")
	script, err := os.ReadFile("internal/cli/samplesite/botscent.js")
	var picture bytes.Buffer
	err = errors.Join(err, os.CopyFS(app, os.DirFS("bench/testdata/storefront")), os.CopyFS(library, os.DirFS("testdata/apps/library")),
		png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1280, 640))))
	files := map[string][]byte{
		"public/season.png":        picture.Bytes(),
		"../library/dist/start.js": fmt.Appendf(nil, "export function start() {\nif (typeof window === 'undefined') return;\n%s}\n", script),
	}
	for _, name := range []string{".npmrc", "package.json", "package-lock.json"} {
		text, readErr := os.ReadFile(filepath.Join("testdata/apps/next", name))
		files[name], err = text, errors.Join(err, readErr)
	}
	for name, text := range files {
		path := filepath.Join(app, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600))
	}
	if err != nil {
		return fmt.Errorf("run the benchmark at the top of the repository: %w", err)
	}
	for _, line := range [][]string{{"npm", "ci", "--omit=dev"}, {"npm", "install", "--omit=dev", "--install-links", library}, {"node", nextProgram, "build"}} {
		if output, err := inApp(app, line...).CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w\n%s", line, err, output)
		}
	}
	return nil
}

func inApp(app string, line ...string) *exec.Cmd {
	command := exec.Command(line[0], line[1:]...)
	command.Dir, command.Env = app, append(os.Environ(), "NEXT_TELEMETRY_DISABLED=1")
	return command
}

// serveNext returns once the application answers.
func serveNext(app string) (address string, stop func(), err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	host, port, _ := net.SplitHostPort(free.Addr().String()) // a listener's address has both
	server := inApp(app, "node", nextProgram, "start", "--hostname", host, "--port", port)
	if err := errors.Join(free.Close(), server.Start()); err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = server.Process.Kill(), server.Wait() } // it ends by the signal
	address = "http://" + free.Addr().String()
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(100 * time.Millisecond) {
		var answer *http.Response
		if answer, err = http.Head(address); err == nil {
			return address, stop, answer.Body.Close()
		}
	}
	stop()
	return "", nil, err
}

// countClock says how often the virtual clock applied. Its runs also warm the server for the timed ones.
func (b bench) countClock(name string, check []string) error {
	applied, waits := 0, map[string]int{}
	for range clockRuns {
		output, err := b.command(append(slices.Clone(check), "--json")).Output()
		var result struct {
			Evidence struct {
				Clock struct {
					Virtual   bool
					WaitedFor []string `json:"waited_for"`
				}
			}
		}
		if err = errors.Join(err, json.Unmarshal(output, &result)); err != nil {
			return fmt.Errorf("%v: %w\n%s", check, err, output)
		}
		if result.Evidence.Clock.Virtual {
			applied++
		}
		for _, wait := range result.Evidence.Clock.WaitedFor {
			waits[wait]++
		}
	}
	fmt.Printf("  %-20s the clock applied in %d of %d checks", name, applied, clockRuns)
	for wait, count := range waits {
		fmt.Printf("; %d waited for %s", count, wait)
	}
	fmt.Println()
	return nil
}
