package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"botscent/internal/cli/samplesite"
)

const (
	startRuns = 7
	// serveCommand makes this program the server that a check starts.
	serveCommand = "serve-sample"
	// firstAnswerFile is written in the server's folder as it gives its first answer.
	firstAnswerFile = "first-answer"
)

// serveSample serves until the process is ended.
func serveSample() error {
	site := samplesite.Healthy()
	stamp := sync.OnceValue(func() error { return os.WriteFile(firstAnswerFile, []byte(time.Now().Format(time.RFC3339Nano)), 0o600) })
	address, _, err := samplesite.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := stamp(); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		site.ServeHTTP(w, r)
	}))
	if err != nil {
		return err
	}
	fmt.Println(address)
	select {}
}

// started times a check with --start from the server's first answer to its own exit, the server's end included.
func (b bench) started() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	const required = "server-half,page-script,probes"
	var own, running []float64
	for range startRuns {
		if _, err := b.seconds(b.ours("check", "--start", fmt.Sprintf("%q %s", self, serveCommand), "--require", required)); err != nil {
			return err
		}
		stamp, _ := os.ReadFile(filepath.Join(b.folder, firstAnswerFile)) // a missing one does not parse
		answered, err := time.Parse(time.RFC3339Nano, string(stamp))
		if err != nil {
			return err
		}
		own = append(own, time.Since(answered).Seconds())
		took, err := b.seconds(b.ours("check", b.urls[0], "--require", required))
		if err != nil {
			return err
		}
		running = append(running, took)
	}
	fmt.Printf("check --start\n  %-20s %8.4f s  %+.4f s on a check of a running server (%.4f s)\n", "after first answer", median(own), median(own)-median(running), median(running))
	return nil
}
