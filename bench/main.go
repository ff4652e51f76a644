// Command bench times a built botscent against the sample site and a built Next.js application, beside
// the least that each job can cost, and measures its memory. It reads /proc, so it runs on Linux.
// Run it at the top of the repository, where it finds the application.
//
// Usage: bench BINARY BROWSER...
package main

import (
	"fmt"
	"log"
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
)

// bench is the binary under test, and an empty folder to run it in.
type bench struct {
	binary, folder string
	urls           []string
}

func main() {
	log.SetFlags(0)
	if slices.Equal(os.Args[1:], []string{serveCommand}) {
		log.Fatal(serveSample())
	}
	if len(os.Args) < 3 {
		log.Fatal("usage: bench BINARY BROWSER...")
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(binary string, browsers []string) (err error) {
	var b bench
	if b.binary, err = filepath.Abs(binary); err != nil {
		return err
	}
	if b.folder, err = os.MkdirTemp("", "bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	for range largeSweep {
		address, stop, err := samplesite.Serve(samplesite.Healthy())
		if err != nil {
			return err
		}
		defer stop()
		b.urls = append(b.urls, address.String())
	}

	fmt.Printf("%d cores; medians of alternating runs\n", runtime.NumCPU())
	page := b.urls[0]
	if err := b.compare("check --no-browser", httpPairs, b.ours("check", page, "--no-browser"), "curl, six requests", append([]string{"curl", "-sf"}, slices.Repeat([]string{page}, 6)...)); err != nil {
		return err
	}
	for _, name := range browsers {
		chrome, err := exec.LookPath(name)
		if err != nil {
			return err
		}
		fmt.Println(name)
		if err := b.withBrowser(chrome); err != nil {
			return err
		}
	}
	return inTurn(b.hydrated, b.started, b.crawls)
}

func (b bench) ours(args ...string) []string { return append([]string{b.binary}, args...) }

func (b bench) withBrowser(chrome string) error {
	// A run that did not confirm the page half exits 1, which stops the benchmark.
	check := b.ours("check", b.urls[0], "--chrome", chrome, "--require", "server-half,page-script,probes")
	dump := []string{
		chrome, "--headless", "--dump-dom", "--disable-gpu", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", b.urls[0],
	}
	if os.Geteuid() == 0 {
		dump = slices.Insert(dump, 1, "--no-sandbox")
	}
	sweeps := map[int][]string{}
	for _, size := range []int{smallSweep, largeSweep} {
		list := filepath.Join(b.folder, fmt.Sprintf("%d.yaml", size))
		text := "defaults: {require: [server-half, page-script, probes]}\nsites:\n  - url: " + strings.Join(b.urls[:size], "\n  - url: ")
		if err := os.WriteFile(list, []byte(text), 0o600); err != nil {
			return err
		}
		sweeps[size] = b.ours("sweep", list, "--chrome", chrome)
	}
	return inTurn(
		func() error { return b.compare("check", checkPairs, check, "--dump-dom", dump) },
		func() error {
			return b.compare("check --real-time", sweepPairs, append(slices.Clone(check), "--real-time"), "--dump-dom", dump)
		},
		func() error {
			return b.compare("sweep of 30", sweepPairs, sweeps[smallSweep], "--dump-dom of one", dump)
		},
		func() error { return b.weigh("check", check) },
		func() error { return b.weigh("sweep of 30", sweeps[smallSweep]) },
		func() error { return b.weigh("sweep of 300", sweeps[largeSweep]) },
	)
}

func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
