package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
)

const (
	// nextPairs is the number of pairs for each page, and clockRuns that of the checks whose clock is counted.
	nextPairs, clockRuns = 5, 15
	nextProgram          = "node_modules/next/dist/bin/next"
)

// hydrated times the pages of a built Next.js application, with the browser that the command picks.
func (b bench) hydrated() {
	app := filepath.Join(b.folder, "apps", "storefront")
	buildStorefront(app)
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	host, port, _ := net.SplitHostPort(free.Addr().String()) // a listener's address has both
	server := inApp(app, "node", nextProgram, "start", "--hostname", host, "--port", port)
	stopOn(errors.Join(free.Close(), server.Start()))
	defer func() { _, _ = server.Process.Kill(), server.Wait() }() // it ends by the signal
	address := "http://" + free.Addr().String()
	b.seconds([]string{"curl", "-sf", "--retry", "60", "--retry-delay", "1", "--retry-connrefused", address})

	fmt.Println("Next.js, built, with links and web-vitals")
	for _, page := range []struct{ name, path string }{{"with an image", "/"}, {"with a spinner", "/offers"}} {
		check := b.ours("check", address+page.path, "--require", confirmed)
		b.countClock(page.name, check)
		b.compare(page.name, nextPairs, check, "--real-time", append(slices.Clone(check), "--real-time"))
	}
}

// buildStorefront takes its packages and the library's stand-in from the application of the tests.
func buildStorefront(app string) {
	library := filepath.Join(app, "..", "library")
	if err := errors.Join(os.CopyFS(app, os.DirFS("bench/testdata/storefront")), os.CopyFS(library, os.DirFS("testdata/apps/library"))); err != nil {
		stopOn(fmt.Errorf("run the benchmark at the top of the repository: %w", err))
	}
	var picture bytes.Buffer
	stopOn(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1280, 640))))
	script := must(os.ReadFile("internal/cli/samplesite/botscent.js"))
	files := map[string][]byte{
		"public/season.png":        picture.Bytes(),
		"../library/dist/start.js": fmt.Appendf(nil, "export function start() {\nif (typeof window === 'undefined') return;\n%s}\n", script),
	}
	for _, name := range []string{".npmrc", "package.json", "package-lock.json"} {
		files[name] = must(os.ReadFile(filepath.Join("testdata/apps/next", name)))
	}
	for name, text := range files {
		path := filepath.Join(app, name)
		stopOn(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)))
	}
	output(inApp(app, "npm", "ci", "--omit=dev"))
	output(inApp(app, "npm", "install", "--omit=dev", "--install-links", library))
	output(inApp(app, "node", nextProgram, "build"))
}

func inApp(app string, line ...string) *exec.Cmd {
	command := exec.Command(line[0], line[1:]...)
	command.Dir, command.Env = app, append(os.Environ(), "NEXT_TELEMETRY_DISABLED=1")
	return command
}

// countClock says how often the virtual clock applied. Its runs also warm the server for the timed ones.
func (b bench) countClock(name string, check []string) {
	applied, waits := 0, map[string]int{}
	for range clockRuns {
		clock := gjson.GetBytes(output(b.command(append(slices.Clone(check), "--json"))), "evidence.clock")
		if clock.Get("virtual").Bool() {
			applied++
		}
		for _, wait := range clock.Get("waited_for").Array() {
			waits[wait.Str]++
		}
	}
	fmt.Printf("  %-20s the clock applied in %d of %d checks", name, applied, clockRuns)
	for wait, count := range waits {
		fmt.Printf("; %d waited for %s", count, wait)
	}
	fmt.Println()
}
