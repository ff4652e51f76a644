// Command bench times a built botscent against the sample site and a built Next.js application, beside
// the least that each job can cost, and measures its memory. It reads /proc, so it runs on Linux.
// Run it at the top of the repository, where it finds the application.
//
// Usage: bench BINARY BROWSER...
package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"botscent/internal/cli/samplesite"
)

const (
	// The pairs are fewer where one run takes longer.
	httpPairs, checkPairs, sweepPairs = 51, 11, 3
	smallSweep, largeSweep            = 30, 300
	// confirmed makes a run that did not confirm the install exit 1, which stops the benchmark.
	confirmed = "server-half,page-script,probes"
)

// bench is the binary under test, an empty folder to run it in, and the sample site at many addresses.
type bench struct {
	binary, folder string
	urls           []string
}

func main() {
	log.SetFlags(0)
	if slices.Equal(os.Args[1:], []string{serveCommand}) {
		serveSample()
	}
	if len(os.Args) < 3 {
		log.Fatal("usage: bench BINARY BROWSER...")
	}
	b := bench{binary: must(filepath.Abs(os.Args[1])), folder: must(os.MkdirTemp("", "bench-"))}
	defer os.RemoveAll(b.folder)
	for range largeSweep {
		b.urls = append(b.urls, serve(samplesite.Healthy()))
	}

	fmt.Printf("%d cores; medians of alternating runs\n", runtime.NumCPU())
	curl := append([]string{"curl", "-sf"}, slices.Repeat(b.urls[:1], 6)...)
	b.compare("check --no-browser", httpPairs, b.ours("check", b.urls[0], "--no-browser"), "curl, six requests", curl)
	for _, name := range os.Args[2:] {
		fmt.Println(name)
		b.withBrowser(must(exec.LookPath(name)))
	}
	b.hydrated()
	b.started()
	b.crawls()
}

// stopOn ends the benchmark at an error. It panics, so that the servers and the folder still go.
func stopOn(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	stopOn(err)
	return value
}

// serve runs a site on loopback until the benchmark ends, and returns its URL.
func serve(site http.Handler) string {
	address, _, err := samplesite.Serve(site)
	stopOn(err)
	return address.String()
}

func (b bench) ours(args ...string) []string { return append([]string{b.binary}, args...) }

func (b bench) withBrowser(chrome string) {
	check := b.ours("check", b.urls[0], "--chrome", chrome, "--require", confirmed)
	dump := []string{
		chrome, "--headless", "--dump-dom", "--disable-gpu", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", b.urls[0],
	}
	if os.Geteuid() == 0 {
		dump = slices.Insert(dump, 1, "--no-sandbox")
	}
	sweep := func(size int) []string {
		list := filepath.Join(b.folder, fmt.Sprintf("%d.yaml", size))
		text := "defaults: {require: [" + confirmed + "]}\nsites:\n  - url: " + strings.Join(b.urls[:size], "\n  - url: ")
		stopOn(os.WriteFile(list, []byte(text), 0o600))
		return b.ours("sweep", list, "--chrome", chrome)
	}
	b.compare("check", checkPairs, check, "--dump-dom", dump)
	b.compare("check --real-time", sweepPairs, append(slices.Clone(check), "--real-time"), "--dump-dom", dump)
	b.compare("sweep of 30", sweepPairs, sweep(smallSweep), "--dump-dom of one", dump)
	b.compare("sweep of 300", 1, sweep(largeSweep), "a sweep of 30", sweep(smallSweep))
	b.weigh("check", check)
	b.weigh("sweep of 30", sweep(smallSweep))
	b.weigh("sweep of 300", sweep(largeSweep))
}
